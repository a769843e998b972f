// DetourCrowd as a library for crowd_rivals.py. Lengths are in radii, and its z is our y.
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <chrono>
#include <cmath>
#include <cstring>
#include <vector>

// The fields of DetourTuning, in its order.
struct Tuning {
    float padding, sight, acceleration, horizon, wishWeight, steadyWeight, sideWeight, impactWeight, bias;
    float separation, rings, depth, ownRoutes;
};

struct World {
    dtNavMesh mesh;
    dtCrowd crowd;
    bool ownRoutes;
    std::vector<float> goals;
};

// `floor` has a byte for each square radius, and `fine` voxels go along the side of one.
static void buildMesh(dtNavMesh &mesh, const unsigned char *floor, int columns, int rows, int fine) {
    rcContext context(false);
    const float low[] = {0, 0, 0}, high[] = {float(columns), 10, float(rows)}, side = 1.0f / fine;
    rcHeightfield *field = rcAllocHeightfield();
    rcCreateHeightfield(&context, *field, columns * fine, rows * fine, low, high, side, 0.1f);
    for (int y = 0; y < rows * fine; y++) {
        for (int x = 0; x < columns * fine; x++) {
            if (floor[y / fine * columns + x / fine]) rcAddSpan(&context, *field, x, y, 0, 1, RC_WALKABLE_AREA, 1);
        }
    }
    rcCompactHeightfield *compact = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    rcPolyMesh *polygons = rcAllocPolyMesh();
    rcBuildCompactHeightfield(&context, 10, 1, *field, *compact);
    rcErodeWalkableArea(&context, fine, *compact);  // the radius, in voxels
    rcBuildDistanceField(&context, *compact);
    rcBuildRegions(&context, *compact, 0, 0, 400);
    rcBuildContours(&context, *compact, 0.8f, 0, *contours);
    rcBuildPolyMesh(&context, *contours, 6, *polygons);
    for (int k = 0; k < polygons->npolys; k++) polygons->flags[k] = 1;

    dtNavMeshCreateParams p = {};
    p.verts = polygons->verts, p.vertCount = polygons->nverts, p.polys = polygons->polys;
    p.polyAreas = polygons->areas, p.polyFlags = polygons->flags, p.polyCount = polygons->npolys, p.nvp = 6;
    p.walkableHeight = p.walkableRadius = p.walkableClimb = 1, p.cs = side, p.ch = 0.1f, p.buildBvTree = true;
    rcVcopy(p.bmin, polygons->bmin), rcVcopy(p.bmax, polygons->bmax);
    unsigned char *data;
    int size;
    dtCreateNavMeshData(&p, &data, &size);
    mesh.init(data, size, DT_TILE_FREE_DATA);
    rcFreeHeightField(field), rcFreeCompactHeightfield(compact), rcFreeContourSet(contours), rcFreePolyMesh(polygons);
}

extern "C" World *make(const unsigned char *floor, int columns, int rows, int count, const float *places, const Tuning *t) {
    World *world = new World();
    buildMesh(world->mesh, floor, columns, rows, columns * rows > 100000 ? 2 : 8);
    world->crowd.init(count, 1 + t->padding, &world->mesh);
    world->ownRoutes = t->ownRoutes > 1;
    world->goals.assign(2 * count, -1);
    const dtObstacleAvoidanceParams avoidance = {
        t->bias, t->wishWeight, t->steadyWeight, t->sideWeight, t->impactWeight, t->horizon, 33, 7,
        (unsigned char)std::lround(t->rings), (unsigned char)std::lround(t->depth),
    };
    world->crowd.setObstacleAvoidanceParams(0, &avoidance);
    dtCrowdAgentParams agent = {};
    agent.radius = 1 + t->padding, agent.height = 2, agent.maxSpeed = 1, agent.maxAcceleration = t->acceleration;
    agent.collisionQueryRange = t->sight, agent.pathOptimizationRange = 30, agent.separationWeight = t->separation;
    agent.updateFlags = DT_CROWD_SEPARATION | (t->depth ? DT_CROWD_OBSTACLE_AVOIDANCE : 0);
    if (world->ownRoutes) agent.updateFlags |= DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    for (int k = 0; k < count; k++) {
        const float place[] = {places[2 * k], 0.1f, places[2 * k + 1]};
        world->crowd.addAgent(place, &agent);
    }
    return world;
}

// Fills `places`, and returns the seconds that the update took. Time is in moments.
extern "C" double step(World *world, const float *wishes, const float *goals, float dt, float *places) {
    dtCrowd &crowd = world->crowd;
    for (int k = 0; k < crowd.getAgentCount(); k++) {
        if (!world->ownRoutes) {
            const float wish[] = {wishes[2 * k], 0, wishes[2 * k + 1]};
            crowd.requestMoveVelocity(k, wish);
        } else if (std::memcmp(&world->goals[2 * k], &goals[2 * k], 2 * sizeof(float))) {
            float goal[] = {world->goals[2 * k] = goals[2 * k], 0.1f, world->goals[2 * k + 1] = goals[2 * k + 1]}, on[3];
            dtPolyRef polygon;
            crowd.getNavMeshQuery()->findNearestPoly(goal, crowd.getQueryExtents(), crowd.getFilter(0), &polygon, on);
            crowd.requestMoveTarget(k, polygon, on);
        }
    }
    const auto began = std::chrono::steady_clock::now();
    crowd.update(dt, nullptr);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    for (int k = 0; k < crowd.getAgentCount(); k++) {
        places[2 * k] = crowd.getAgent(k)->npos[0], places[2 * k + 1] = crowd.getAgent(k)->npos[2];
    }
    return took.count();
}

extern "C" void destroy(World *world) { delete world; }
