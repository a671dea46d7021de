#include <math.h>

#include "kernel/group_parts.h"

static const double ANSWERS_LAST_SECONDS = 1;

typedef struct Question {
    FrayEntity owner, viewer;
} Question;

static const FrayField question_fields[] = {
    {FRAY_FIELD(Question, owner, FRAY_OPTIONAL(&fray_type_player))},
    {FRAY_FIELD(Question, viewer, &fray_type_player)},
};

const FrayType fray_type_picks = {FRAY_CALLBACK_OF(Question, question_fields), .element = &fray_type_bool};

typedef struct Asking {
    FrayObserver observer;
    FrayGroup *group;
    Question question;
} Asking;

static void note_read(FrayObserver *observer, FrayEntity entity, const FrayMember *member)
{
    Asking *asking = (Asking *)observer;
    FrayGroup *group = asking->group;
    if (!member) {
        group->reads_existence = true;
        return;
    }
    // Where the owner is also the viewer there is no telling which was meant, but either covers that one pair.
    uint8_t whose = fray_same_entity(entity, asking->question.viewer)  ? FRAY_READ_OF_VIEWER
                    : fray_same_entity(entity, asking->question.owner) ? FRAY_READ_OF_OWNER
                                                                       : FRAY_READ_OF_OTHER;
    FRAY_RESERVE(group->reads, member->table->id + 1);
    group->reads.items[member->table->id] |= whose;
    fray_watcher_follow(group->kernel->groups.watcher, member->table);
}

static uint64_t *stale_seats(const FrayGroup *group, FrayAnswers *answers)
{
    return answers->seats + group->kernel->players.words;
}

static void forget(FrayGroup *group, FrayAnswers *answers)
{
    memset(stale_seats(group, answers), 0xff, group->kernel->players.words * sizeof(uint64_t));
    answers->expires = INFINITY;
    group->changed = true;
}

static void forget_all(FrayGroup *group)
{
    FRAY_EACH (answers, group->answers) forget(group, *answers);
}

// Where the answers for this slot are, or belong.
static uint32_t position_of(const FrayGroup *group, uint32_t slot)
{
    uint32_t low = 0, high = group->answers.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (group->answers.items[middle]->owner.index < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static FrayAnswers *find_answers(const FrayGroup *group, uint32_t slot)
{
    uint32_t at = position_of(group, slot);
    return at < group->answers.count && group->answers.items[at]->owner.index == slot ? group->answers.items[at]
                                                                                      : NULL;
}

static FrayAnswers *answers_for(FrayGroup *group, FrayEntity owner)
{
    FrayAnswers *answers = find_answers(group, owner.index);
    if (answers && answers->owner.generation == owner.generation) return answers;
    if (!answers) {
        uint32_t at = position_of(group, owner.index);
        answers = fray_alloc(sizeof *answers + 2 * sizeof(uint64_t) * group->kernel->players.words);
        FRAY_PUSH(group->answers, answers);
        memmove(&group->answers.items[at + 1], &group->answers.items[at],
                (group->answers.count - 1 - at) * sizeof(void *));
        group->answers.items[at] = answers;
    }
    if (!group->listed) FRAY_PUSH(group->kernel->groups.caching, group);
    group->listed = true;
    answers->owner = owner;
    forget(group, answers);
    return answers;
}

// Asks about each of `seats`, setting its bit in `picked`. It gives up at the first failure.
static bool ask_about(FrayGroup *group, FrayEntity owner, const uint64_t *seats, uint64_t *picked, bool observed)
{
    FrayKernel *kernel = group->kernel;
    Asking asking = {.observer.read = note_read, .group = group, .question.owner = owner};
    FrayObserver *outer_observer = kernel->observer;
    const char *outer_reader = kernel->only_reading;
    kernel->observer = observed ? &asking.observer : NULL;
    kernel->only_reading = "a group";
    uint64_t overruns = kernel->overruns;
    bool is_resting = !fray_is_due(kernel, group->rest.until), ok = !is_resting;
    FRAY_EACH_BIT (seat, seats, kernel->players.words) {
        FrayValue answer = FRAY_NIL_VALUE;
        asking.question.viewer = kernel->players.seats.items[seat].player;
        ok = ok && fray_call_back(kernel, group->left, &fray_type_picks, &asking.question, &answer) != FRAY_FAILED;
        fray_bit_set(picked, seat, answer.integer != 0);
    }
    kernel->observer = outer_observer;
    kernel->only_reading = outer_reader;
    if (is_resting) return false;
    fray_rest_note(kernel, &group->rest, kernel->overruns != overruns, FRAY_REST_SECONDS);
    if (!ok) fray_report(kernel);
    return ok;
}

bool fray_group_ask(FrayGroup *group, FrayEntity owner, bool fresh, uint64_t *picked)
{
    FrayKernel *kernel = group->kernel;
    uint32_t words = kernel->players.words;
    if (fresh) return ask_about(group, owner, kernel->players.present, picked, false);

    FrayAnswers *answers = answers_for(group, owner);
    uint64_t *stale = stale_seats(group, answers);
    fray_bits_keep(stale, kernel->players.present, words);
    if (fray_bits_any(stale, words)) {
        if (answers->failed) fray_bits_copy(stale, kernel->players.present, words);
        answers->failed = !ask_about(group, owner, stale, answers->seats, true);
        answers->expires = fmin(answers->expires, kernel->now + ANSWERS_LAST_SECONDS);
        fray_bits_clear(stale, words);
    }
    fray_bits_copy(picked, answers->seats, words);
    return !answers->failed;
}

static void hear_write(FrayGroup *group, FrayChange change)
{
    FrayKernel *kernel = group->kernel;
    uint8_t reads = change.table->id < group->reads.capacity ? group->reads.items[change.table->id] : 0;
    if (reads & FRAY_READ_OF_OTHER) {
        forget_all(group);
        group->reads.items[change.table->id] = 0; // Nothing depends on it now; asking again will note it afresh.
        return;
    }
    FrayAnswers *owners = reads & FRAY_READ_OF_OWNER ? find_answers(group, change.slot) : NULL;
    if (owners) forget(group, owners);
    FrayEntity entity = fray_store_at(&kernel->store, change.slot);
    if (!(reads & FRAY_READ_OF_VIEWER) || !fray_is_person(kernel, entity)) return;
    FRAY_EACH (answers, group->answers)
        fray_bit_set(stale_seats(group, *answers), fray_seat_of(kernel, entity), true);
    group->changed = true;
}

void fray_groups_catch_up(FrayKernel *kernel)
{
    FrayGroups *groups = &kernel->groups;
    const FrayPlayers *players = &kernel->players;
    bool people_changed = groups->roster_seen != players->comings_and_goings, existence_changed = false;
    groups->roster_seen = players->comings_and_goings;
    for (FrayChange change; fray_watcher_take(groups->watcher, &change);) {
        FrayEntity entity = fray_store_at(&kernel->store, change.slot);
        if (!change.table) {
            existence_changed = true;
            continue;
        }
        if (change.table == players->identity && fray_is_person(kernel, entity))
            people_changed = true;
        else if (change.table == players->person || change.table == kernel->settings.admins->table)
            groups->roster_stale = groups->roster_changed = true;
        else if (change.table == players->identity && fray_sight_has_met(kernel, entity))
            groups->roster_changed = true; // An NPC changed team.
        FRAY_EACH (group, groups->caching) hear_write(*group, change);
    }
    if (people_changed) groups->roster_stale = groups->roster_changed = true;
    if (!people_changed && !existence_changed) return;
    FRAY_EACH (group, groups->caching)
        if (people_changed || (*group)->reads_existence) forget_all(*group);
}

void fray_groups_refresh(FrayKernel *kernel)
{
    fray_groups_catch_up(kernel);
    FRAY_EACH (listed, kernel->groups.caching) {
        FrayGroup *group = *listed;
        uint32_t kept = 0;
        FRAY_EACH (answers, group->answers) {
            if ((*answers)->owner.index && !fray_exists(kernel, (*answers)->owner)) {
                free(*answers);
                group->changed = true;
                continue;
            }
            if (fray_is_due(kernel, (*answers)->expires)) forget(group, *answers);
            group->answers.items[kept++] = *answers;
        }
        group->answers.count = kept;
    }
}

void fray_groups_settle(FrayKernel *kernel)
{
    kernel->groups.roster_changed = false;
    FRAY_EACH (group, kernel->groups.caching) (*group)->changed = false;
}

void fray_group_release(FrayForeign *object)
{
    FrayGroup *group = (FrayGroup *)object;
    FrayGroups *groups = &group->kernel->groups;
    for (uint32_t i = groups->caching.count; group->listed && i--;) {
        if (groups->caching.items[i] != group) continue;
        groups->caching.items[i] = groups->caching.items[--groups->caching.count];
        break;
    }
    FRAY_EACH (answers, group->answers) free(*answers);
    free(group->answers.items);
    free(group->reads.items);
}
