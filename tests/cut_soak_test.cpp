// Long seeded runs of every tool, since damage to a mesh shows long after its cause.

#include <set>

#include "base/parallel.h"
#include "cutting/tearing.h"
#include "support/cuts.h"

namespace choron::test {
namespace {

/// What a cut must keep. It is quicker to find than a whole `measure`.
struct Totals {
    explicit Totals(const Body& body) {
        for (const Piece& piece : body.pieces) {
            const Eigen::VectorXd masses = lumped_masses(*piece.solid, body.materials);
            for (int i = 0; i < masses.size(); ++i) {
                momentum += masses[i] * piece.v().col(i);
                angular_momentum += masses[i] * wedge(piece.x().col(i), piece.v().col(i));
            }
            mass += masses.sum();
            rest_volume += piece.solid->rest_volume;
            vertices += piece.solid->mesh.vertex_count();
        }
    }

    double mass = 0.0;
    double rest_volume = 0.0;
    Vec4 momentum = Vec4::Zero();
    Bivector angular_momentum = Bivector::Zero();
    int vertices = 0;
};

/// A point of the matter, with larger pieces more likely.
Vec4 somewhere_in(const Body& body, Random& random) {
    double left = random.uniform(0.0, 0.999) * Totals(body).rest_volume;
    for (const Piece& piece : body.pieces) {
        for (int e = 0; e < piece.solid->mesh.element_count(); ++e) {
            left -= piece.solid->volume_of(e);
            if (left > 0.0) continue;
            const Vec5 weights = piece.solid->fraction(e).corners;
            return piece.x()(Eigen::all, piece.solid->mesh.elements[e]) * weights / weights.sum();
        }
    }
    return Vec4::Zero();
}

void expect_conserved(const Totals& before, const Totals& after) {
    EXPECT_NEAR(after.mass / before.mass, 1.0, 1e-9);
    EXPECT_NEAR(after.rest_volume / before.rest_volume, 1.0, 1e-9);
    EXPECT_LT((after.momentum - before.momentum).norm(), 1e-9 * before.mass);
    EXPECT_LT((after.angular_momentum - before.angular_momentum).norm(), 1e-9 * before.mass);
}

/// Stretches the body for a moment, and lets a crack open and run.
void rip(State& state, Random& random) {
    Body& body = state.bodies.front();
    const Vec4 pull = random.direction();
    const Mat4 stretch = Mat4::Identity() + pull * pull.transpose();
    Piece& piece = body.pieces[static_cast<std::size_t>(random.uniform(0.0, 0.999) *
                                                        std::min<double>(4, body.pieces.size()))];
    piece.calm_until = 0;
    const PieceId id = piece.id;
    const PieceId first_new = body.next_piece_id;
    piece.x = stretch.lazyProduct(piece.x()).eval();
    body.materials.front().tear_stretch = 1.6;
    const Totals before(body);
    for (int i = 0; i < 2; ++i) tear(state);
    expect_conserved(before, Totals(body));
    body.materials.front().tear_stretch = Material().tear_stretch;
    for (Piece& part : body.pieces) {
        if (part.id == id || part.id >= first_new)
            part.x = stretch.inverse().lazyProduct(part.x()).eval();
    }
}

void soak(std::string_view shape, int rounds) {
    Simulation simulation(one_body(
        "gravity = [0, -2, 0, 0]",
        fmt::format("shape = {}\nposition = [0, 0.6, 0, 0]\nspin = {{ xy = 0.3, zw = 0.5 }}",
                    shape)));
    State& state = simulation.world.state;
    const Body& body = state.bodies.front();
    Random random;
    std::array<int, 3> vertices_made{};
    std::set<Revision> checked;
    for (int round = 0; round < rounds && !::testing::Test::HasFailure(); ++round) {
        SCOPED_TRACE(round);
        const Vec4 place = somewhere_in(body, random);
        const Vec4 normal = random.direction();
        const Totals before(body);
        const int tool = round % 8;
        switch (tool) {
            case 0: execute(gash(normal, place, round % 64 == 56 ? 10.0 : 0.3), state); break;
            case 1: rip(state, random); break;
            case 2: execute(gash(normal, place, 0.25), state); break;
            case 3: execute(Erase{{place, 0.15}}, state); break;
            case 4: execute(Drag{place, place + 0.05 * normal, 6}, state); break;
            case 5: execute(PinDown{{place, 0.2}}, state); break;
            case 6:
                execute(Scalpel{normal, {place, place + 0.3 * random.direction()}, 3, 0.2}, state);
                break;
            default: execute(Unpin{{place, 0.9}}, state);
        }
        const Totals after(body);
        if (tool == 0 || tool == 2) expect_conserved(before, after);
        if (tool <= 2) vertices_made[tool] += after.vertices - before.vertices;
        State changed = state;
        std::erase_if(changed.bodies.front().pieces, [&](const Piece& piece) {
            return !checked.insert(piece.solid->skin->revision).second;
        });
        expect_valid(changed.bodies.front());
        const Frame through_place = Hyperplane::through(place, random.direction()).frame();
        EXPECT_TRUE(body.pieces.front().solid->is_sheet() ||
                    is_closed(slice(take_snapshot(changed), through_place)));
        EXPECT_LT(simulation.world.residual(), 1e-5);
        simulation.step();
    }
    EXPECT_EQ(state.recoveries, 0);
    EXPECT_THAT(vertices_made, ::testing::Each(::testing::Gt(rounds / 10)));
    EXPECT_GT(simulation.world.factor_log().updates, rounds / 8);
}

TEST(Soak, ASolidStaysValidThroughTwoHundredTools) {
    soak("{ type = 'box', cells = [5, 5, 4, 4] }", 200);
}

TEST(Soak, ASheetStaysValidThroughTwoHundredTools) {
    soak("{ type = 'sheet', cells = [7, 7, 6] }", 200);
}

TEST(Soak, BothStayValidWhileTheLipsOfTheirGashesTouch) {
    soak("{ type = 'box', cells = [4, 4, 3, 3] }", 32);
    soak("{ type = 'sheet', cells = [7, 7, 6] }", 32);
}

// Nothing can be faster than a fall from the body's top, but for the bounce of a light piece.
TEST(Soak, TwentyCutsLeaveABodyOnTheFloorStable) {
    Simulation simulation(
        one_body("", "shape = { type = 'box', cells = [2, 2, 2, 2] }\nposition = [0, 0.5, 0, 0]"));
    State& state = simulation.world.state;
    Random random;
    double fastest = 0.0;
    for (int i = 0; i < 20; ++i) {
        execute(gash(random.direction(), somewhere_in(state.bodies.front(), random), 10.0), state);
        fastest = std::max(fastest, run(simulation, 2).max_speed);
    }
    const BodyMeasures end = run(simulation, 15);
    expect_valid(state.bodies.front());
    EXPECT_GT(end.piece_volumes.size(), 100);
    EXPECT_NEAR(end.rest_volume, 1.0, 1e-9);
    EXPECT_LT(std::max(fastest, end.max_speed), 3.0 * std::sqrt(2.0 * 9.81));
    EXPECT_LT(end.kinetic_energy + end.elastic_energy + end.mass * 9.81 * end.centre.y(),
              end.mass * 9.81 * 0.5);
    EXPECT_GT(end.bounds.min.y(), -0.01);
    EXPECT_LT(max_penetration(state), 0.05);
}

TEST(Soak, AWaveringScalpelAlwaysPartsATumblingBody) {
    Random random;
    const std::array shapes{
        "{ type = 'box', cells = [4, 4, 3, 3] }", "{ type = 'ball', elements = 2500 }",
        "{ type = 'polytope', name = '24-cell', edge = 0.7, elements = 1500 }",
        "{ type = 'sheet', cells = [9, 9, 4] }\nrotation = [{ plane = 'yz', degrees = 80 }]"};
    for (int round = 0; round < 16; ++round) {
        SCOPED_TRACE(round);
        Simulation simulation(one_body(
            kFreeSpace,
            fmt::format("shape = {}\nspin = {{ xy = {}, zw = 0.4, xw = {} }}", shapes[round % 4],
                        random.uniform(-0.4, 0.4), random.uniform(-0.4, 0.4))));
        Scalpel scalpel{.normal = Vec4::UnitX(), .steps = 40};
        const double phase = random.uniform(0.0, 6.0);
        for (int i = -20; i <= 20; ++i)
            scalpel.path.emplace_back(
                0.1 * std::sin(phase + 0.3 * i) + random.uniform(-0.005, 0.005), 0.05 * i, 0, 0);
        execute(scalpel, simulation.world.state);
        const BodyMeasures cut = run(simulation, 40);
        expect_valid(simulation.world.state.bodies.front());
        ASSERT_GE(cut.piece_volumes.size(), 2);
        EXPECT_GT(cut.piece_volumes[1], 0.2 * cut.rest_volume);
        EXPECT_GT(cut.piece_volumes[0] + cut.piece_volumes[1], 0.999 * cut.rest_volume);
    }
}

TEST(Soak, AScalpelsStrokeGivesTheSameBitsOnAnyNumberOfThreads) {
    const Scene scene = load_scene("stomach");
    const auto hash_with = [&](int threads) {
        Simulation simulation(scene);
        with_threads(threads, [&] { run(simulation, 130); });
        EXPECT_THAT(simulation.world.factor_log().latest,
                    ::testing::Contains(::testing::Truly([](const FactorLog::Entry& entry) {
                        return entry.change.method == FactorChange::Method::kBackground;
                    })));
        return simulation.world.state.hash();
    };
    EXPECT_EQ(hash_with(1), hash_with(3));
}

}  // namespace
}  // namespace choron::test
