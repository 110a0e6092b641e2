#include "dynamics/system_cache.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/background.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "dynamics/piece_system.h"

namespace choron {
namespace {

constexpr std::size_t kLoggedChanges = 100;

/// A system is made afresh when it has been left alone for so many steps, and adopted so many
/// later.
constexpr int kCalmTicks = 20;
constexpr int kRenewalTicks = 20;

/// Work on one system. If it throws, the system is lost with it, and is made afresh next time.
struct SystemJob {
    std::pair<BodyId, PieceId> key;
    PieceSystem::Inputs inputs;
    std::unique_ptr<PieceSystem> system;
    FactorChange change{FactorChange::Method::kRefactor};
    double ms = 0.0;

    void run() {
        const Stopwatch stopwatch;
        if (system == nullptr) {
            change.rank =
                inputs.solid->mesh.vertex_count() - static_cast<int>(inputs.pinned.size());
            system = std::make_unique<PieceSystem>(std::move(inputs));
        } else {
            change = system->change_to(std::move(inputs));
        }
        ms = stopwatch.ms();
    }
};

}  // namespace

void FactorLog::add(const Entry& entry) {
    if (entry.change.is_update() && entry.change.rank == 0) return;
    ++(entry.change.is_update() ? updates : factorisations);
    latest.push_front(entry);
    if (latest.size() > kLoggedChanges) latest.pop_back();
}

SystemCache::SystemCache() = default;
SystemCache::SystemCache(SystemCache&&) noexcept = default;
SystemCache& SystemCache::operator=(SystemCache&&) noexcept = default;
SystemCache::~SystemCache() = default;

void SystemCache::follow(const State& state) {
    auto old = std::exchange(systems_, {});
    std::vector<SystemJob> jobs;
    for (const Body& body : state.bodies) {
        if (body.kind != Kind::kSoft) continue;
        for (const Piece& piece : body.pieces) {
            const std::pair key(body.id, piece.id);
            PieceSystem::Inputs inputs(piece, body.materials, state.settings);
            std::unique_ptr<PieceSystem> system = std::move(old[key].system);
            if (system != nullptr && system->inputs() == inputs) {
                systems_[key] = {std::move(system), old[key].age};
            } else {
                jobs.push_back({key, std::move(inputs), std::move(system)});
            }
        }
    }
    old.clear();
    parallel_for(jobs.size(), [&](std::size_t i) { jobs[i].run(); });
    for (SystemJob& job : jobs) {
        systems_[job.key] = {std::move(job.system)};
        log_.add({state.step, job.change, job.ms});
    }
}

void SystemCache::tick(int step) {
    ++ticks_;
    adopt_renewals(step);
    for (auto& [key, entry] : systems_) {
        const Stopwatch stopwatch;
        if (const auto change = entry.system->tick()) log_.add({step, *change, stopwatch.ms()});
        ++entry.age;
    }
    start_renewals();
}

bool SystemCache::is_fresh() const {
    return std::ranges::all_of(systems_,
                               [](const auto& item) { return item.second.system->is_fresh(); });
}

void SystemCache::start_renewals() {
    std::vector<SystemJob> jobs;
    for (const auto& [key, entry] : systems_) {
        if (entry.age == kCalmTicks && !entry.system->is_fresh())
            jobs.push_back({key, entry.system->inputs()});
    }
    if (jobs.empty()) return;
    renewals_[ticks_ + kRenewalTicks] = run_in_background([jobs = std::move(jobs)]() mutable {
        Systems renewed;
        for (SystemJob& job : jobs) {
            job.run();
            renewed[job.key] = {std::move(job.system)};
        }
        return renewed;
    });
}

// A late job is waited for, so that the clock decides nothing, unless all its systems have changed.
void SystemCache::adopt_renewals(int step) {
    const auto due = renewals_.extract(ticks_);
    if (due.empty()) return;
    const auto awaits_renewal = [](const Systems::value_type& item) {
        return item.second.age == kCalmTicks + kRenewalTicks - 1 && !item.second.system->is_fresh();
    };
    if (std::ranges::none_of(systems_, awaits_renewal)) return;
    Stopwatch stopwatch;
    for (auto& [key, renewed] : due.mapped().get()) {
        const auto old = systems_.find(key);
        if (old == systems_.end() || !awaits_renewal(*old)) continue;
        old->second = std::move(renewed);
        log_.add({step, {FactorChange::Method::kBackground}, std::exchange(stopwatch, {}).ms()});
    }
}

double SystemCache::stretch_bound(const Body& body, const Piece& piece) {
    const auto found = systems_.find({body.id, piece.id});
    if (found == systems_.end() || found->second.system->inputs().solid != piece.solid ||
        found->second.system->inputs().plastic || piece.plastic)
        return std::numeric_limits<double>::infinity();
    return found->second.system->stretch_bound(piece.x());
}

double SystemCache::residual() {
    double worst = 0.0;
    for (const auto& [key, entry] : systems_) {
        // Written so that a NaN is reported, not passed over.
        if (const double own = entry.system->residual(); std::isnan(own) || own > worst)
            worst = own;
    }
    return worst;
}

}  // namespace choron
