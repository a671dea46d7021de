#include <stdio.h>

#include "script/parser.h"

typedef FRAY_ARRAY(FrayToken) Names;

static const char compound_operators[] = "+= -= *= /= //= %= ^= ..=";

static void parse_statement(FrayParser *parser, Names *declared);

static void insert(FrayParser *parser, size_t at, const char *text)
{
    if (parser->muted) return;
    FrayBuffer *out = parser->out;
    size_t length = strlen(text);
    fray_buffer_room(out, length);
    memmove(out->data + at + length, out->data + at, out->size - at);
    for (size_t i = 0; i < length; i++) out->data[at + i] = (uint8_t)text[i];
    out->size += length;
}

static bool at_block_end(const FrayParser *parser)
{
    return parser->token.kind == FRAY_TOKEN_END || fray_token_in(parser->token, "end else elseif until");
}

void fray_parse_block(FrayParser *parser)
{
    while (!at_block_end(parser)) parse_statement(parser, NULL);
}

void fray_parse_function_body(FrayParser *parser, FrayToken opener)
{
    FrayLoop *loop = parser->loop;
    parser->loop = NULL;
    fray_parse_generics(parser);
    fray_parse_expect(parser, "(");
    while (!fray_parse_at(parser, ")")) {
        if (!fray_parse_accept(parser, "...")) fray_parse_name(parser);
        fray_parse_annotation(parser, ":");
        if (!fray_parse_accept(parser, ",")) break;
    }
    fray_parse_expect(parser, ")");
    fray_parse_annotation(parser, ":");
    fray_parse_block(parser);
    fray_parse_close(parser, "end", opener);
    parser->loop = loop;
}

// A `continue` is a goto. What it may jump over goes in a block of its own, since a goto cannot enter a local's
// scope. `skipped` collects those locals, which an `until` then cannot read.
static void parse_loop_body(FrayParser *parser, Names *skipped)
{
    FrayLoop loop = {.outer = parser->loop};
    parser->loop = &loop;
    size_t start = parser->out->size, jump_from = start;
    while (!at_block_end(parser)) {
        if (!loop.label) jump_from = parser->out->size;
        parse_statement(parser, loop.label ? skipped : NULL);
    }
    parser->loop = loop.outer;
    if (!loop.label) return;
    char label[48];
    snprintf(label, sizeof label, " end ::__continue%u::", loop.label);
    insert(parser, skipped ? jump_from : start, " do ");
    fray_parse_write(parser, label);
}

static void parse_do_loop(FrayParser *parser, FrayToken opener)
{
    fray_parse_expect(parser, "do");
    parse_loop_body(parser, NULL);
    fray_parse_close(parser, "end", opener);
}

static void parse_repeat(FrayParser *parser, FrayToken opener)
{
    Names skipped = {0};
    parse_loop_body(parser, &skipped);
    fray_parse_close(parser, "until", opener);
    const FrayToken *outer = parser->skipped;
    size_t outer_count = parser->skipped_count;
    parser->skipped = skipped.items;
    parser->skipped_count = FRAY_MIN(skipped.count, 200); // Lua allows no more locals than that.
    fray_parse_expression(parser);
    parser->skipped = outer;
    parser->skipped_count = outer_count;
    free(skipped.items);
}

static void parse_continue(FrayParser *parser)
{
    if (!parser->loop) {
        fray_parse_fault(parser, parser->token.line, "continue is not inside a loop");
        return;
    }
    if (!parser->loop->label) parser->loop->label = ++parser->labels;
    char jump[48];
    snprintf(jump, sizeof jump, " __goto __continue%u", parser->loop->label);
    fray_parse_reach(parser, parser->token.line);
    fray_parse_write(parser, jump);
    fray_parse_skip(parser);
}

static void parse_for(FrayParser *parser, FrayToken opener)
{
    do {
        fray_parse_name(parser);
        fray_parse_annotation(parser, ":");
    } while (fray_parse_accept(parser, ","));
    if (fray_parse_accept(parser, "=")) {
        fray_parse_expressions(parser);
    } else {
        fray_parse_expect(parser, "in");
        fray_parse_write(parser, " __each(");
        fray_parse_expressions(parser);
        fray_parse_write(parser, ")");
    }
    parse_do_loop(parser, opener);
}

static void parse_if(FrayParser *parser, FrayToken opener)
{
    do {
        fray_parse_expression(parser);
        fray_parse_expect(parser, "then");
        fray_parse_block(parser);
    } while (fray_parse_accept(parser, "elseif"));
    if (fray_parse_accept(parser, "else")) fray_parse_block(parser);
    fray_parse_close(parser, "end", opener);
}

static void parse_local(FrayParser *parser, Names *declared)
{
    FrayToken opener = parser->token;
    bool is_function = fray_parse_accept(parser, "function");
    do {
        if (declared) FRAY_PUSH(*declared, parser->token);
        fray_parse_name(parser);
        if (is_function) {
            fray_parse_function_body(parser, opener);
            return;
        }
        if (fray_parse_accept(parser, "<")) {
            fray_parse_name(parser);
            fray_parse_expect(parser, ">");
        }
        fray_parse_annotation(parser, ":");
    } while (fray_parse_accept(parser, ","));
    if (fray_parse_accept(parser, "=")) fray_parse_expressions(parser);
}

static void parse_function(FrayParser *parser, FrayToken opener)
{
    do fray_parse_name(parser);
    while (fray_parse_accept(parser, "."));
    if (fray_parse_accept(parser, ":")) fray_parse_name(parser);
    fray_parse_function_body(parser, opener);
}

// Blanks what was written between two places, but for its line ends.
static void blank(FrayParser *parser, size_t from, size_t to)
{
    for (; from < to; from++)
        if (parser->out->data[from] != '\n') parser->out->data[from] = ' ';
}

// Turns the target just written into locals that hold its table and key, so that each is worked out once, and
// writes the target again in terms of them. `place` is how to name it from then on. Returns whether a block is
// open.
static bool hoist_target(FrayParser *parser, const FrayTarget *target, FrayBuffer *place)
{
    FrayBuffer *out = parser->out;
    bool is_simple =
        target->first.kind == FRAY_TOKEN_NAME && target->form != FRAY_TARGET_INDEX && target->suffixes <= 1;
    if (is_simple)
        fray_put(place, target->first.start, fray_token_length(target->first));
    else
        fray_put_text(place, target->form == FRAY_TARGET_INDEX ? "__table[__key]" : "__table");
    if (target->form == FRAY_TARGET_FIELD)
        fray_put_format(place, ".%.*s", (int)fray_token_length(target->field), target->field.start);
    if (is_simple || parser->muted) return false;

    if (target->form == FRAY_TARGET_INDEX) {
        *(uint8_t *)memchr(out->data + target->last_suffix, '[', out->size - target->last_suffix) = ',';
        blank(parser, out->size - 1, out->size);
    } else {
        blank(parser, target->last_suffix, out->size);
    }
    insert(parser, target->start, " do local __table,__key=");
    fray_put_format(out, ";%s", fray_buffer_text(place));
    return true;
}

static void parse_compound_assignment(FrayParser *parser, const FrayTarget *target)
{
    FrayBuffer place = {0};
    bool in_block = hoist_target(parser, target, &place);
    fray_put_format(&place, " %.*s(", (int)fray_token_length(parser->token) - 1, parser->token.start);
    fray_parse_write(parser, "=");
    fray_parse_write(parser, fray_buffer_text(&place));
    free(place.data);
    fray_parse_skip(parser);
    fray_parse_expression(parser);
    fray_parse_write(parser, in_block ? ") end" : ")");
}

static void parse_assignment_or_call(FrayParser *parser)
{
    if (parser->token.kind != FRAY_TOKEN_NAME && !fray_parse_at(parser, "("))
        fray_parse_expected(parser, "a statement");
    FrayTarget target = fray_parse_suffixed(parser);
    bool is_compound = fray_token_in(parser->token, compound_operators);
    if (!is_compound && !fray_token_in(parser->token, "= ,")) {
        if (target.form != FRAY_TARGET_CALL)
            fray_parse_fault(parser, target.first.line, "this is neither an assignment nor a call");
    } else if (target.form >= FRAY_TARGET_CALL) {
        fray_parse_fault(parser, parser->token.line, "this cannot be assigned to");
    } else if (is_compound) {
        parse_compound_assignment(parser, &target);
    } else {
        while (fray_parse_accept(parser, ",")) fray_parse_suffixed(parser);
        fray_parse_expect(parser, "=");
        fray_parse_expressions(parser);
    }
}

// `continue` and `goto` are ordinary names wherever they are used as one.
static bool parse_contextual(FrayParser *parser)
{
    if (!fray_token_in(parser->token, "continue goto")) return fray_parse_type_declaration(parser);
    FrayToken next = fray_token_after(parser->token);
    if (next.kind == FRAY_TOKEN_STRING || fray_token_in(next, "= , . [ : ( {") ||
        fray_token_in(next, compound_operators))
        return false;
    if (fray_parse_at(parser, "continue")) {
        parse_continue(parser);
        return true;
    }
    fray_parse_reach(parser, parser->token.line);
    fray_parse_write(parser, " __goto");
    fray_parse_skip(parser);
    fray_parse_name(parser);
    return true;
}

static void parse_return(FrayParser *parser)
{
    if (!at_block_end(parser) && !fray_parse_at(parser, ";")) fray_parse_expressions(parser);
    if (fray_parse_at(parser, ";")) fray_parse_skip(parser);
    if (!at_block_end(parser)) fray_parse_expected(parser, "the block to end after return");
}

static void parse_statement(FrayParser *parser, Names *declared)
{
    fray_parse_descend(parser);
    fray_parse_attributes(parser);
    FrayToken opener = parser->token;
    if (fray_parse_accept(parser, "local")) {
        parse_local(parser, declared);
    } else if (fray_parse_accept(parser, "if")) {
        parse_if(parser, opener);
    } else if (fray_parse_accept(parser, "for")) {
        parse_for(parser, opener);
    } else if (fray_parse_accept(parser, "while")) {
        fray_parse_expression(parser);
        parse_do_loop(parser, opener);
    } else if (fray_parse_accept(parser, "repeat")) {
        parse_repeat(parser, opener);
    } else if (fray_parse_accept(parser, "function")) {
        parse_function(parser, opener);
    } else if (fray_parse_accept(parser, "return")) {
        parse_return(parser);
    } else if (fray_parse_accept(parser, "do")) {
        fray_parse_block(parser);
        fray_parse_close(parser, "end", opener);
    } else if (fray_parse_accept(parser, "::")) {
        fray_parse_name(parser);
        fray_parse_expect(parser, "::");
    } else if (!fray_parse_accept(parser, ";") && !fray_parse_accept(parser, "break") &&
               !parse_contextual(parser)) {
        parse_assignment_or_call(parser);
    }
    fray_parse_write(parser, ";"); // What was written may end in a bracket, and the next statement start with one.
    parser->depth--;
}
