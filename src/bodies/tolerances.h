#pragma once

#include "math/types.h"

// Every tolerance of collision, contact and fragments. Choron spans millimetres to kilometres, so
// none is a length: each is a share of a collider's own size, or a number of slops.

namespace choron {

// The slop

/// A collider's slop is this share of its radius, and a pair's is the smaller of the two. An
/// overlap of one slop cannot be seen, and is left alone: chasing it would make heaps tremble.
inline constexpr double kSlop = 5e-4;

/// A contact that pushed, and has opened by less than so many slops, is held where it is. If it
/// pulled the gap shut, its warm start would integrate the error, and towers would sway.
inline constexpr double kRestingGap = 0.1;

/// Shapes whose sweeps overlap by no more slops than this only graze, and pass. It is more than a
/// resting body sinks, so that the seam between two flush slabs is no step.
inline constexpr double kGraze = 3.0;

/// For the same reason the smaller of two convex colliders is taken to be narrower, across the
/// normal, by this share. That also settles which of two flush boxes has the corners.
inline constexpr double kInset = 4.0 * kSlop;

// Manifolds

/// A patch in 4D is three-dimensional, and a box stands on eight corners.
inline constexpr int kMostManifoldPoints = 8;

/// Points that are fewer slops apart than this hold a body no better than one does.
inline constexpr double kLeastPointSpacing = 20.0;

/// A rigid collider's speculative margin is how far it can turn and fall in a step, and so many
/// slops more. With fewer, the solver's small corrections would call for a second search.
inline constexpr double kSpareMargin = 6.0;

/// The broad phase's boxes are larger by this share of the radius, so that they last a while.
inline constexpr double kFatMargin = 0.05;

/// A body that goes less than this share of its radius astray cannot tunnel through another. In a
/// large heap that is left to the next step, which costs less than a second search.
inline constexpr double kSafeTravel = 0.25;

/// A cached contact's force goes only to a point whose normal has at least this cosine with its
/// own. Any other is another contact.
inline constexpr double kSameContact = 0.7;

/// A surface counts as flat, or convex, within this share of a cell: twice what a cut snaps to.
inline constexpr double kFlatness = 2e-3;

/// A mesh of a smooth convex shape has slight valleys between its facets. It counts as its hull if
/// none is deeper than this share of its radius.
inline constexpr double kSmoothValley = 0.02;

// The constraint solver

/// It stops when bodies and constraints are within so many slops of their answers.
inline constexpr double kSolverTolerance = 1e-3;

/// A heap whose sweeps leave less than so many slops is nearly at rest. A few Newton steps finish
/// it, so that it can sleep.
inline constexpr double kCalmResidual = 0.1;

/// A soft piece's tolerance is a share of its size. It takes its forces from the solver, not its
/// motion, and those magnify the error.
inline constexpr double kSoftSolverTolerance = 1e-7;

/// A contact is modelled as giving this share of what its sides' inertia does. Each update of the
/// multipliers leaves as much of the error, and a stiffer model is harder to solve.
inline constexpr double kRegularisation = 0.02;

/// But it gives no more than so many slops under its load. A tenth of the size is a
/// ten-thousandth of the mass in 4D, so the lighter side's inertia says little about that load.
/// The inertia of the whole island is the most that can be behind it.
inline constexpr double kDeflectionUnderLoad = 0.2;

/// Each update of the multipliers makes it ten times as stiff, up to this in all. The force on a
/// body that an obstacle crushes would otherwise grow without end.
inline constexpr double kMostStiffening = 1e4;

/// Gauss-Seidel gives a piece at least this many times less inertia than what it bears. Beyond that
/// its sweeps stall.
inline constexpr double kLargestMassRatio = 6.0;

/// Contacts on the same vertices can ask for what no motion gives. This share of each one's local
/// compliance is its own, which keeps their forces finite.
inline constexpr double kUnsharedCompliance = 0.1;

/// A soft piece is pressed hard if its forces, were they not opposed, would send it further than
/// this share of its size in a step. Its own inertia then no longer steadies it.
inline constexpr double kHardPress = 0.25;

/// Soft pieces stop iterating once a correction, in the energy norm, is less than so many slops
/// and this share of their kinetic energy; unless a contact is still so many slops deep.
inline constexpr double kNegligibleMove = 0.1;
inline constexpr double kNegligibleEnergy = 0.004;
inline constexpr double kNegligibleViolation = 10.0;

// Impacts and overlaps

/// A blow that is slower than so many steps' fall does not bounce, or nothing would come to rest.
inline constexpr double kSlowestBounce = 3.0;

/// An impact happens once the gap is under a slop and this share of a step's approach.
inline constexpr double kImpactGap = 0.01;

/// Contacts are linear in a substep's turn. At this many radians they err by 1% of the radius.
inline constexpr double kLargestSubstepTurn = 0.15;

/// A soft piece's impact is fast if the two close by this share of their radii in a step. Its
/// substeps then close them by the second.
inline constexpr double kFastImpact = 0.35;
inline constexpr double kSubstepPace = 0.1;

/// Meshes that are in each other part by this share of their size each second. A soft one keeps
/// that speed, so putting an overlap right at once would throw it.
inline constexpr double kPartingRate = 0.25;

/// Rigid pieces are moved apart and given no speed, by this share of the overlap in each step.
inline constexpr double kSeparatedShare = 0.3;

/// A soft piece keeps the speed with which it is put right, so a larger share than this would make
/// a heap tremble.
inline constexpr double kSoftSeparatedShare = 0.2;

/// No rigid piece goes more than so many times as far as the deepest overlap asks.
inline constexpr double kLongestLever = 5.0;

// Sleep

/// A rigid piece is at rest if no point moves by this share of its body's size in a second, nor
/// faster than this share of a step's fall. So a great body that starts to topple is not.
inline constexpr double kRestingSpeed = 1e-3;
inline constexpr double kRestingFall = 0.2;

/// A soft piece goes by its root mean square speed. By itself it must be this much slower still, so
/// that it is not stopped while it creeps. Rounding keeps it moving at a fifth of this.
inline constexpr double kLoneRestingShare = 2e-2;

/// One that touches a mesh trembles as contacts come and go. It may be so many times as fast, if
/// what that adds up to is slower than this share.
inline constexpr double kTrembling = 10.0;
inline constexpr double kRestingCreep = 0.3;

/// Neighbours sleep once they have all been at rest for so many steps: longer than the turning
/// point of a swing lasts.
inline constexpr int kStepsToSleep = 30;

// Meshes. Their lengths are shares of `Solid::contact_scale`, or of the margin that follows.

/// Contacts are made for what comes this near, since an iteration may move a surface as far.
inline constexpr double kMeshMargin = 0.1;

/// Sheets keep this share of the margin clear, having no inside to tell a point's side by.
inline constexpr double kSheetThickness = 0.5;

/// A cut face has far more points than ways to move. Of those that have one `main_vertex`,
/// another gets a contact only if it is deeper than those that have one, by this share of a cell.
inline constexpr double kDeeperBy = 1e-3;

/// A soft cut face's points are thinned to this share of a cell, where that moves the face by
/// less than this share of the scale. Bent faces that are coarser overlap visibly.
inline constexpr double kCutFaceSpacing = 0.68;
inline constexpr double kCutFaceTolerance = 0.03;

/// That is never less than this share of a cell, or a sliver's bent faces would keep every point.
inline constexpr double kLeastCutFaceTolerance = 0.005;

/// The detail in a cage is curved everywhere, and is thinned to this share of the scale.
inline constexpr double kCageTolerance = 0.06;

/// A surface of so few tetrahedra is not thinned. Its cells are large, and so are their kinks.
inline constexpr int kFewTetrahedra = 1000;

/// A point that is less deep than this in a convex piece has come in through the nearest face.
inline constexpr double kClearDepth = 0.4;

/// A flat face still keeps two pieces apart if they cross it by this share of the margin.
inline constexpr double kGrazingOverlap = 0.3;

/// A point whose way of touching is known is tried against what lies this share of the margin to
/// either side of that way.
inline constexpr double kSideRoom = 0.4;

/// A hull stands for its surface where it is within this share of the margin of it.
inline constexpr double kWitnessTolerance = 0.5;

/// Soft hulls that overlap by more cells than this may only be dented. Those that are pressed by
/// more than the second may bulge round a rim, and need a search of their edges.
inline constexpr double kDeepestDent = 0.15;
inline constexpr double kDeepestPress = 0.05;

/// A vertex that is more cells than this from a cut face hardly moves it, and needs no twins.
inline constexpr double kFarthestFootprint = 1.01;

/// Twins on the lips of a gash stand for the surfaces round them until they have slid by this share
/// of a cell.
inline constexpr double kLongestSlide = 0.5;

/// A ridge is bent if its angle times its length is this share of the scale. Leaving out the
/// others lets surfaces overlap by a few hundredths of that.
inline constexpr double kLeastBend = 0.25;

/// Nothing evens out such an overlap between rigid surfaces, so it must stay near a slop.
inline constexpr double kLeastRigidBend = 0.03;

/// A ridge that is sharper than this can cut into a flat face between its points.
inline constexpr double kSharpAngle = radians(50.0);

/// Smaller angles than this are rounding.
inline constexpr double kFlatAngle = 1e-4;

/// A point leads its surface if no edge from it dips towards the other by more than this sine. One
/// that does not is no first touch, and would catch a box on the side of another.
inline constexpr double kSteepestDip = 0.65;

/// Surfaces face each other if the cosine of their normals is less than this. A sharp corner's
/// normal says less about where it can strike, and a sheet has folded sooner still.
inline constexpr float kFacing = -0.35F;
inline constexpr float kSharpFacing = -0.08F;
inline constexpr float kFolded = 0.3F;

/// Within one piece, edges are tried only between leaves that face each other more squarely.
inline constexpr float kLeavesFacing = -0.55F;

/// A point that passes a tetrahedron by less than this share of the margin is taken to hit it, so
/// that none slips through between two.
inline constexpr double kNearMiss = 0.1;

/// Normals with a larger cosine than this belong to the same wall, which needs one contact.
inline constexpr double kSameWall = 0.85;

/// With a larger one than this, they belong to one manifold, or to one dent of a ball.
inline constexpr double kSameNormal = 0.97;

/// A point is buried if it is still inside when it is drawn back by this share of the scale. A
/// shallower one is an ordinary contact.
inline constexpr double kBuriedDepth = 0.1;

/// The indenter presses a soft surface's points, and meets the tetrahedra between them only with
/// this share of its radius. They are chords of the dent, and holding them out would overstate the
/// force that it measures.
inline constexpr double kIndenterCore = 0.8;

// Cuts

/// A cut frees no piece with less than this share of its body's volume, which in 4D is 3% of its
/// width. Such dust could not be seen, and would cost as much as any piece.
inline constexpr double kLeastPieceShare = 1e-6;

/// A fragment is affine if it has less than this share of its body's volume, and its mass has a
/// standard deviation of at most so many cells in any direction. A cube of three cells has 0.96.
inline constexpr double kAffineShare = 0.04;
inline constexpr double kAffineSpread = 1.0;

/// But not if it is so bent that this would move its matter by more cells than this, on average.
inline constexpr double kAffineMisfit = 0.04;

}  // namespace choron
