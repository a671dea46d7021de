#include "world/mesh.h"

#include "base/text.h"

enum { LEAF_FACES = 4, MOST_DEPTH = 40, ROUND_SIDES = 12 };

typedef struct Ring {
    float radius, height;
} Ring;

static void add_quad(FrayMesh *mesh, FrayVec3 a, FrayVec3 b, FrayVec3 c, FrayVec3 d)
{
    if (!fray_vec3_equal(a, b) && !fray_vec3_equal(b, c)) FRAY_PUSH(mesh->faces, (FrayFace){{a, b, c}});
    if (!fray_vec3_equal(c, d) && !fray_vec3_equal(d, a)) FRAY_PUSH(mesh->faces, (FrayFace){{a, c, d}});
}

// A ramp is a box whose top has been lowered to the floor at its back.
static void add_box(FrayMesh *mesh, float back_top)
{
    static const float square[4][2] = {{-0.5F, -0.5F}, {-0.5F, 0.5F}, {0.5F, 0.5F}, {0.5F, -0.5F}};
    FrayVec3 low[4], high[4];
    for (int i = 0; i < 4; i++) {
        low[i] = (FrayVec3){square[i][0], -0.5F, square[i][1]};
        high[i] = (FrayVec3){square[i][0], square[i][1] < 0 ? back_top : 0.5F, square[i][1]};
    }
    add_quad(mesh, high[0], high[1], high[2], high[3]);
    add_quad(mesh, low[3], low[2], low[1], low[0]);
    for (int i = 0; i < 4; i++) add_quad(mesh, low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]);
}

static FrayVec3 on_ring(Ring ring, int side)
{
    FrayVec3 outward = fray_vec3_of_heading(360.0F / ROUND_SIDES * (float)side);
    return fray_vec3_raised(fray_vec3_scale(outward, ring.radius), ring.height);
}

// An outline, from the bottom of the axis to its top, turned about y.
static void add_round(FrayMesh *mesh, const Ring *ring)
{
    do {
        for (int side = 0; side < ROUND_SIDES; side++)
            add_quad(mesh, on_ring(ring[0], side), on_ring(ring[0], side + 1), on_ring(ring[1], side + 1),
                     on_ring(ring[1], side));
    } while ((++ring)->radius > 0);
}

void fray_mesh_shape(FrayMesh *mesh, const char *model)
{
    static const struct {
        const char *models;
        Ring outline[7];
    } rounds[] = {
        {"cylinder", {{0, -0.5F}, {0.5F, -0.5F}, {0.5F, 0.5F}, {0, 0.5F}}},
        {"cone", {{0, -0.5F}, {0.5F, -0.5F}, {0, 0.5F}}},
        {"sphere",
         {{0, -0.5F}, {0.25F, -0.433F}, {0.433F, -0.25F}, {0.5F, 0}, {0.433F, 0.25F}, {0.25F, 0.433F}, {0, 0.5F}}},
        {"capsule rocket", {{0, -0.5F}, {0.25F, -0.35F}, {0.25F, 0.35F}, {0, 0.5F}}},
        {"tree flag", {{0, -0.5F}, {0.05F, -0.5F}, {0.05F, 0.5F}, {0, 0.5F}}},
    };
    mesh->is_convex = true;
    for (size_t i = 0; i < FRAY_COUNT(rounds); i++)
        if (fray_word_in(model, rounds[i].models)) add_round(mesh, rounds[i].outline);
    if (!mesh->faces.count) add_box(mesh, strcmp(model, "ramp") == 0 ? -0.5F : 0.5F);
}

static FrayVec3 middle_of(const FrayFace *face)
{
    FrayBounds bounds = fray_bounds_of_corners(face->corners);
    return fray_vec3_lerp(bounds.low, bounds.high, 0.5F);
}

// Puts first the faces in the lower half of the longest side, and returns where the rest begin.
static uint32_t divide(FrayFace *faces, uint32_t first, uint32_t end, FrayBounds middles)
{
    FrayVec3 size = fray_vec3_sub(middles.high, middles.low);
    FrayVec3 axis = size.x >= size.y && size.x >= size.z ? (FrayVec3){1, 0, 0}
                    : size.z >= size.y                   ? (FrayVec3){0, 0, 1}
                                                         : (FrayVec3){0, 1, 0};
    float cut = fray_vec3_dot(fray_vec3_along(middles.low, size, 0.5F), axis);
    for (uint32_t i = first; i < end; i++) {
        if (fray_vec3_dot(middle_of(&faces[i]), axis) >= cut) continue;
        FrayFace face = faces[i];
        faces[i] = faces[first];
        faces[first++] = face;
    }
    return first;
}

static void add_node(FrayMesh *mesh, uint32_t first, uint32_t end, int depth)
{
    FrayBounds bounds = FRAY_NO_BOUNDS, middles = FRAY_NO_BOUNDS;
    for (const FrayFace *face = mesh->faces.items + first; face < mesh->faces.items + end; face++) {
        bounds = fray_bounds_join(bounds, fray_bounds_of_corners(face->corners));
        middles = fray_bounds_join(middles, (FrayBounds){middle_of(face), middle_of(face)});
    }
    uint32_t at = mesh->nodes.count;
    FRAY_PUSH(mesh->nodes, (FrayMeshNode){bounds, .first = first});
    if (end - first > LEAF_FACES) {
        uint32_t cut = depth < MOST_DEPTH ? divide(mesh->faces.items, first, end, middles) : first;
        if (cut == first || cut == end) cut = first + (end - first) / 2;
        add_node(mesh, first, cut, depth + 1);
        add_node(mesh, cut, end, depth + 1);
    }
    mesh->nodes.items[at].next = mesh->nodes.count;
}

void fray_mesh_index(FrayMesh *mesh)
{
    if (mesh->faces.count) add_node(mesh, 0, mesh->faces.count, 0);
    FRAY_PUSH(mesh->nodes, (FrayMeshNode){.first = mesh->faces.count}); // It ends the last leaf.
}

void fray_mesh_destroy(FrayMesh *mesh)
{
    free(mesh->faces.items);
    free(mesh->nodes.items);
}
