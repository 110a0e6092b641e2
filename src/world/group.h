#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "base/disjoint_sets.h"
#include "base/parallel.h"
#include "collision/contact_pair.h"
#include "dynamics/island.h"
#include "gpu/gpu_solver.h"
#include "world/collision_world.h"
#include "world/joint_step.h"
#include "world/stages.h"

namespace choron {

/// Awake pieces that are joined, or may touch each other, during a step. They take the same
/// substeps, in each of which their contacts sort them into islands.
///
/// Groups are stepped side by side. Each writes only to its members and their colliders.
class Group {
public:
    /// Where a collider stands in this step.
    struct Seat {
        static constexpr int kNone = -1;

        int group = kNone;  ///< none for an obstacle or a sleeper
        int member = 0;
    };

    Group(State& state, CollisionWorld& collision, std::span<const Seat> seats, int number)
        : state_(state), collision_(collision), seats_(seats), number_(number) {}

    /// `soft` is null for a rigid piece. The members of one neighbourhood fall asleep together.
    void add_member(int proxy, SoftStep* soft, int neighbourhood);

    /// One of its ends at least is a member's.
    void add_joint(const JointEdge& edge);

    /// Two colliders whose boxes meet. The first is a member.
    void add_neighbours(int first, int second, Vec4* axis);

    /// So many pieces are awake in the whole world. `gpu` may be null.
    void step(int awake, GpuSolver* gpu);

    bool has_diverged() const;
    const StageTimes& stage_ms() const { return clock_.ms; }

private:
    struct Member {
        SoftStep& soft() const { return static_cast<SoftStep&>(*body); }
        TimeStage stage() const { return rigid == nullptr ? soft().stage() : TimeStage::kWhole; }

        int proxy;
        int neighbourhood;
        SolverBody* body;
        RigidStep* rigid;    ///< the same, unless it is soft
        Box searched;        ///< its neighbours are known for as long as it stays in here
        double stray = 0.0;  ///< how far forces have been seen to take it off its line
        bool is_new = true;  ///< its pairs are yet to be collided along its present way
        bool has_left_broad_phase = false;
        bool has_joint = false;
    };

    struct Neighbours {
        int first;
        int second;
        Vec4* axis;
    };

    /// The constraints of a grab, of a rigid piece's pinned vertex or of a joint.
    struct Attachment {
        std::vector<Constraint> constraints;
        int member;  ///< of their first anchors
        Grab* grab = nullptr;
        int pinned_vertex = 0;
        JointStep* joint = nullptr;
        std::size_t place = 0;  ///< of the first among its island's
    };

    struct JointInGroup {
        JointStep step;
        std::array<int, 2>
            members;  ///< the first is that of its first anchors; the second may be too
    };

    const Member* member_of(int collider) const;
    const Collider& collider(int index);

    /// Calls `work(i)` for each. A soft one is worth a thread, and a rigid one is not.
    template <class Work>
    void for_each_member(const Work& work) const {
        if (has_soft_members_) return parallel_for(members_.size(), work);
        for (std::size_t i = 0; i < members_.size(); ++i) work(i);
    }

    double substep(int budget);
    double largest_turn() const;
    double turn_limit(int budget);
    void begin(double time_step);
    void shorten(double time_step);
    void sweep(Member& member);
    void find_new_neighbours();
    void add_unknown_neighbours(std::vector<std::pair<int, int>> found);
    void make_pairs(std::span<const char> is_folded);
    void collide();
    std::vector<Attachment> make_attachments(double elapsed, std::span<const char> is_wanted = {},
                                             bool is_settling = false);
    void add_own_attachments(int member, double elapsed, bool is_settling,
                             std::vector<Attachment>& attachments);
    static void add_attachments(std::span<Attachment> attachments,
                                const std::function<Island&(int)>& island_of);
    std::span<Constraint> constraints_of(const Attachment& attachment);
    std::vector<double> follow_curvature();
    void relinearise_among_soft();
    void close_joints(double shortest);
    bool break_under_blow();
    void settle();
    DisjointSets::Labels find_islands() const;
    std::vector<char> suits_stages(const DisjointSets::Labels& islands) const;
    void begin_stages();
    void take_first_stage(std::span<const char> is_staged);
    void agree_on_stages();
    void check_stages();
    void average_forces();
    void form_islands();
    void add_constraints(int pair, std::size_t from);
    void write_constraints(int pair, std::size_t from, std::size_t place);
    int island_of_pair(int pair) const {
        return island_of_[seats_[pair_colliders_[pair][0]].member];
    }
    void keep_forces();
    bool resolve_impacts(bool can_wait);
    void keep_blows(bool are_shown);
    void solve();
    bool iterate(int iteration);
    void watch_half_spaces(std::size_t island);
    bool is_on_gpu(const Island& island) const;
    bool is_done_on_gpu(const Island& island) const;
    bool run_on_gpu();
    void search_half_spaces_for_gpu();
    void search_half_space_ahead(std::size_t pair);
    void look_again();
    void keep_overlaps();
    void finish();
    static void remember_points(const ContactPair& pair, const Member& member);
    void remember();
    void show_impacts();
    bool rests(const Member& member, bool touches_mesh) const;
    void update_sleep();

    State& state_;
    CollisionWorld& collision_;
    std::span<const Seat> seats_;
    int number_;
    StageClock clock_;
    GpuSolver* gpu_ = nullptr;  ///< only the group with the soft pieces has it

    std::vector<Member> members_;
    std::deque<RigidStep> rigid_steps_;
    bool has_soft_members_ = false;
    bool is_in_first_stage_ = false;
    bool is_crowded_ = false;
    bool is_thorough_ = false;  ///< it is small enough to search again for the least stray
    std::vector<Neighbours> neighbours_;
    std::deque<JointInGroup> joints_;
    std::set<std::pair<int, int>> excluded_;  ///< pairs of colliders that joints keep from touching

    std::vector<std::pair<Piece*, CachedContact>> impacts_;

    double time_left_ = 0.0;
    double time_step_ = 0.0;                    ///< of this substep
    std::map<int, Collider> moving_obstacles_;  ///< as they are in it
    std::vector<ContactPair> pairs_;
    std::vector<std::array<int, 2>> pair_colliders_;
    std::vector<bool> is_paired_;  ///< for each of `neighbours_`
    std::vector<Attachment> attachments_;
    std::vector<Island> islands_;
    std::vector<double> most_energies_;  ///< that each may have once it has settled
    std::vector<int> island_of_;         ///< each member
    std::vector<std::vector<int>>
        watching_pairs_;  ///< each member's with half-spaces, if it is soft
};

}  // namespace choron
