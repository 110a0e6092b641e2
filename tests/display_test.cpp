#include <Eigen/Geometry>

#include "recording/frame_source.h"
#include "recording/recording_file.h"
#include "scene/save.h"
#include "snapshot/annotations.h"
#include "snapshot/cutaway.h"
#include "snapshot/outline.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

Snapshot::Piece piece_of(std::string_view shape, std::optional<Quantity> inside = std::nullopt) {
    return take_snapshot(one_body(kFreeSpace, shape).start, inside).pieces.front();
}

/// An edge is a chain of segments from corner to corner, so corners have two ends for each.
std::pair<std::size_t, std::size_t> corners_and_edges(const Outline& outline) {
    const std::vector<int> corners = outline.corners();
    std::size_t ends = 0;
    for (const auto& segment : outline.segments) {
        for (const int vertex : segment) ends += std::ranges::count(corners, vertex);
    }
    return {corners.size(), ends / 2};
}

TEST(Outline, ATesseractHas16VerticesAnd32EdgesHoweverItIsMeshed) {
    const Snapshot::Piece piece = piece_of(kSmallBox);
    const Outline outline(*piece.skin);
    EXPECT_THAT(corners_and_edges(outline), testing::Pair(16, 32));
    EXPECT_FALSE(outline.is_curved);
    for (const int corner : outline.corners())
        EXPECT_TRUE(piece.positions.col(corner).cwiseAbs().isConstant(0.5));
}

TEST(Outline, TheRegularPolytopesHaveTheirOwnCountsAndABallHasNoEdges) {
    for (const auto& [name, vertices, edges] : {std::tuple("5-cell", 5, 10),
                                                {"16-cell", 8, 24},
                                                {"24-cell", 24, 96},
                                                {"120-cell", 600, 1200},
                                                {"600-cell", 120, 720}}) {
        const auto piece =
            piece_of(fmt::format("shape = {{ type = 'polytope', name = '{}' }}", name));
        EXPECT_THAT(corners_and_edges(Outline(*piece.skin)), testing::Pair(vertices, edges))
            << name;
    }
    const Outline ball(*piece_of("shape = { type = 'ball', elements = 2000 }").skin);
    EXPECT_TRUE(ball.is_curved && ball.segments.empty());
}

double volume_of(const std::vector<ElementSection>& cells) {
    double sum = 0.0;
    for (const ElementSection& cell : cells) {
        for (const ElementSection::Polygon& face : cell.faces) {
            for (std::size_t i = 2; i < face.size(); ++i)
                sum += face[0].dot(face[i - 1].cross(face[i])) / 6.0;
        }
    }
    return sum;
}

TEST(Cutaway, TheElementsSlicesFillTheBodysSliceLessWhatIsOpened) {
    const Snapshot::Piece piece = piece_of(kSmallBox, Quantity::kW);
    const Frame diagonal{rotation_from_w_to(Vec4::Constant(0.5))};
    EXPECT_NEAR(volume_of(cut_away(piece, diagonal, Vec3::UnitZ(), 0.0)), 4.0 / 3.0, 1e-9);
    EXPECT_NEAR(volume_of(cut_away(piece, {.position = {0, 0, 0, 0.1}}, Vec3::UnitZ(), 0.3)), 0.7,
                1e-9);
}

TEST(Cutaway, ACutElementShowsOnlyWhatIsLeftOfIt) {
    State state = one_body(kFreeSpace, kSmallBox).start;
    execute(Cut{{.plane = {Vec4::UnitX(), 0.1}}}, state);
    std::vector<double> volumes;
    for (const Snapshot::Piece& piece : take_snapshot(state, Quantity::kPiece).pieces)
        volumes.push_back(
            volume_of(cut_away(piece, {.position = {0, 0, 0, 0.07}}, Vec3::UnitZ(), 0.0)));
    EXPECT_THAT(volumes, testing::UnorderedElementsAre(testing::DoubleNear(0.6, 1e-6),
                                                       testing::DoubleNear(0.4, 1e-6)));
}

TEST(Cutaway, ItsValuesAreTheStretchAndTheSpeed) {
    State state = one_body(kFreeSpace, fmt::format("{}velocity = [0, 3, 0, 4]", kSmallBox)).start;
    state.bodies[0].pieces[0].x.edit().row(2) *= 1.2;
    for (const auto& [quantity, value] :
         {std::pair(Quantity::kStrain, 0.2), {Quantity::kSpeed, 5.0}}) {
        const auto cells =
            cut_away(take_snapshot(state, quantity).pieces[0], {}, Vec3::UnitZ(), 0.5);
        ASSERT_FALSE(cells.empty());
        for (const ElementSection& cell : cells) EXPECT_NEAR(cell.value, value, 1e-9);
    }
}

// Half of a unit tesseract at 1,000 kg/m^4 and half at 3,000 make 2,000 kg.
TEST(Annotations, ABodysWeightIsDrawnAsLongAsItIsWideWhateverItsRegions) {
    const State state = one_body("", R"(shape = { type = 'box', cells = [2, 2, 2, 2] }
        material = { density = 1000 }
        region = [{ min = [0, -1, -1, -1], max = [1, 1, 1, 1], material = { density = 3000 } }])")
                            .start;
    Overlays overlays;
    overlays.set(Overlay::kForces, true);
    EXPECT_NEAR(Trails().annotations(state, overlays).metres_per_newton * 2000.0 * 9.81, 1.0, 1e-9);
}

TEST(Energies, AFallTradesHeightForSpeed) {
    Simulation simulation(one_body("", fmt::format("{}position = [0, 3, 0, 0]", kSmallBox)));
    EXPECT_NEAR(energies_of(simulation.world.state).potential, 1000 * 9.81 * 3, 1e-6);
    run(simulation, 30);
    const Energies now = energies_of(simulation.world.state);
    EXPECT_NEAR(now.kinetic, 500 * std::pow(9.81 * 0.5, 2), 0.01);
    EXPECT_NEAR(now.total() / (1000 * 9.81 * 3), 1.0, 0.02);
}

TEST(History, AWorldCanBeSavedJustAfterABodyThatAnotherRestedOnIsDeleted) {
    const std::string box =
        "[[body]]\nshape = { type = 'box', cells = [1, 1, 1, 1] }\nkind = 'rigid'\n";
    Simulation simulation(
        parse_scene(box + "position = [0, 0.5, 0, 0]\n" + box + "position = [0, 1.5, 0, 0]", "a"));
    run(simulation, 5);
    const Scratch scratch;
    for (const BodyId body : {0, 1}) {
        State state = simulation.world.state;
        EXPECT_TRUE(state.history.empty());
        execute(RemoveBody{body}, state);
        save_as_scene(scratch / "a.toml", state, {});
        EXPECT_EQ(load_scene(scratch / "a.toml").start.bodies.size(), 1);
        execute(Undo{}, state);
        EXPECT_EQ(state.hash(), simulation.world.state.hash());
    }
}

void expect_version_5(const Scene& scene) {
    EXPECT_EQ(scene.display, (Display{ViewMode::kStrip, Projection::kOrthographic, 3, 0.25,
                                      Quantity::kSpeed, 0.3, Stereo::kAnaglyph}));
    ASSERT_EQ(scene.bookmarks.size(), 1);
    EXPECT_EQ(scene.bookmarks[0].name, "along x");
    const Hyperplane plane = Hyperplane::of(scene.bookmarks[0].view.frame());
    EXPECT_LT((plane.normal - Vec4::UnitX()).norm() + std::abs(plane.offset - 0.125), 1e-12);
    EXPECT_EQ(scene.start.bodies.at(0).look.finish, Finish::kCloth);
}

TEST(Display, TheVersion5FixturesOpenWholeAndASavedSceneKeepsItsViews) {
    const auto source =
        FrameSource::of(open_recording(fixture("recording-version-5.chrec")).recording);
    const RecordedStep undone = source->recorded(10);
    expect_version_5(*undone.scene);
    expect_version_5(load_scene(fixture("recording-version-5.toml")));
    expect_version_5(load_scene(fixture("bodies-version-5.toml")));
    EXPECT_EQ(undone.scene->suggestion, "Undo it.");

    Simulation resumed(*undone.scene, undone.state);
    EXPECT_EQ(run(resumed, 1).piece_volumes.size(), 1);
    EXPECT_THAT(run(resumed, 9).piece_volumes,
                ElementsAre(testing::DoubleNear(0.75, 1e-9), testing::DoubleNear(0.25, 1e-9)));

    const Scratch scratch;
    save_as_scene(scratch / "again.toml", undone.state, {}, undone.scene->display,
                  undone.scene->bookmarks);
    expect_version_5(load_scene(scratch / "again.toml"));
}

}  // namespace
}  // namespace choron::test
