// The device of a build with OpenGL.

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>

#include "base/timing.h"
#include "base/worker.h"
#include "gl/context.h"
#include "gpu/arena.h"
#include "gpu/device.h"
#include "gpu/passes.h"

namespace choron {
namespace gpu {
namespace {

/// One context and its programs, for all worlds. It has a thread of its own, so that it disturbs no
/// context of theirs.
class GlThread {
public:
    static std::shared_ptr<GlThread> shared() {
        static std::mutex mutex;
        static std::weak_ptr<GlThread> last;
        const std::scoped_lock lock(mutex);
        std::shared_ptr<GlThread> thread = last.lock();
        if (thread == nullptr) last = thread = std::make_shared<GlThread>();
        return thread;
    }

    GlThread() {
        call([&] {
            context_.emplace();
            name = renderer_name();
            glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
        });
    }
    GlThread(const GlThread&) = delete;
    GlThread& operator=(const GlThread&) = delete;

    ~GlThread() {
        worker_.post([&] {
            programs.clear();
            context_.reset();
        });
    }

    void call(std::function<void()> task) { worker_.post(std::move(task)).get(); }

    Programs programs;
    std::string name;
    GLint64 most_bytes = 0;  ///< in one buffer

private:
    std::optional<OffscreenContext> context_;
    Worker worker_;
};

/// In the order of their bindings.
struct Buffers {
    void bind() const {
        for (GLuint binding = 0;
             const Buffer* own :
             {&bodies.buffer(), &scratches.buffer(), &fields.buffer(), &elements.buffer(),
              &words.buffer(), &slots.buffer(), &rows.buffer(), &lists.buffer()})
            own->bind_storage(binding++);
    }

    Arena<Body> bodies;
    Arena<std::byte> scratches;
    Arena<Vector> fields;
    Arena<Element> elements;
    Arena<int> words;
    Arena<Vector> slots;
    Arena<Row> rows;
    Arena<int> lists;
    Arena<std::byte> answer;
};

class GlDevice final : public Device {
public:
    GlDevice() {
        thread_->call([&] { buffers_ = std::make_unique<Buffers>(); });
    }
    ~GlDevice() override {
        thread_->call([&] { buffers_.reset(); });
    }

    std::string name() const override { return thread_->name; }

    // A dispatch may have no more than 65,535 groups.
    std::int64_t most_elements() const override {
        return std::min<std::int64_t>(
            std::int64_t{65'535} * kGroup,
            thread_->most_bytes / static_cast<std::int64_t>(sizeof(Element) * 9 / 8));
    }

    void begin_step(double unit_stiffness) override {
        unit_stiffness_ = unit_stiffness;
        field_count_ = 0;
    }

    Cost run(std::span<const IslandRun> runs) override {
        std::vector<GpuStep*> steps;
        std::size_t row_count = 0;
        for (const IslandRun& own : runs) {
            row_count += own.island->constraints.size();
            for (SoftStep* member : own.island->soft_members())
                steps.push_back(static_cast<GpuStep*>(member));
        }
        settle(steps);
        const int kept_fields = field_count_;
        for (GpuStep* step : steps) give_fields(*step);
        PackedRun run(runs, unit_stiffness_, field_count_,
                      [&](const PieceSystem& system) -> const Resident& {
                          return residents_.at(system.revision());
                      });

        Cost cost{};
        thread_->call([&] {
            buffers_->fields.reset(kept_fields);
            buffers_->fields.take(field_count_ - kept_fields + row_count);
            upload(run);
            const Stopwatch stopwatch;
            cost.dispatches = Passes(thread_->programs, run).dispatch_all();
            read_back(run);
            cost.waited_ms = stopwatch.ms();
        });
        run.unpack();
        return cost;
    }

private:
    /// Sends the pieces that are not there. All go afresh if others would take more room than they.
    void settle(std::span<GpuStep* const> steps) {
        std::size_t wanted = 0;
        std::size_t missing = 0;
        for (const GpuStep* step : steps) {
            const std::size_t count = step->piece().solid->mesh.elements.size();
            wanted += count;
            if (!residents_.contains(step->system().revision())) missing += count;
        }
        const std::size_t all = buffers_->elements.size() + missing;
        if (missing > 0 && (all >= 2 * wanted || std::cmp_greater(all, most_elements()))) {
            residents_.clear();
            thread_->call([&] {
                buffers_->elements.reset(0);
                buffers_->words.reset(0);
            });
        }
        for (const GpuStep* step : steps) {
            if (residents_.contains(step->system().revision())) continue;
            const PackedPiece piece(step->system());
            thread_->call([&] {
                residents_[step->system().revision()] = {piece.header,
                                                         buffers_->elements.append(piece.elements),
                                                         buffers_->words.append(piece.words)};
            });
        }
    }

    void give_fields(GpuStep& step) {
        if (step.memory.first_field) return;
        const SolidMesh& mesh = step.piece().solid->mesh;
        step.memory.first_field = field_count_;
        field_count_ += kFieldCount * mesh.vertex_count() +
                        kMostSums * groups_for(mesh.vertex_count()) +
                        groups_for(mesh.element_count());
    }

    void upload(const PackedRun& run) {
        Buffers& own = *buffers_;
        for (std::size_t i = 0; i < run.fields.size(); ++i)
            own.fields.write(run.bodies[i].first_field, run.fields[i]);
        own.fields.write(field_count_, run.forces);
        own.bodies.assign(run.bodies);
        own.scratches.assign(std::vector<std::byte>(kScratchBytes * run.bodies.size()));
        own.rows.assign(run.rows);
        own.lists.assign(run.lists);
        own.slots.reset(run.slot_count);
        own.bind();
    }

    /// The GPU gathers the answer in one buffer, so that it is waited for once.
    void read_back(PackedRun& run) {
        struct Part {
            const Buffer& from;
            std::size_t offset;
            std::span<std::byte> into;
        };
        Buffers& own = *buffers_;
        std::vector<Part> parts{
            {own.bodies.buffer(), 0, std::as_writable_bytes(std::span(run.bodies))},
            {own.fields.buffer(), field_count_ * sizeof(Vector),
             std::as_writable_bytes(std::span(run.forces))}};
        for (std::size_t i = 0; i < run.shifts.size(); ++i) {
            const std::size_t first = run.bodies[i].first_field + run.fields[i].size();
            parts.push_back({own.fields.buffer(), first * sizeof(Vector),
                             std::as_writable_bytes(std::span(run.shifts[i]))});
        }
        std::size_t size = 0;
        for (const Part& part : parts) size += part.into.size();
        own.answer.reset(size);

        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        for (std::size_t place = 0; const Part& part : parts) {
            part.from.copy_to(own.answer.buffer(), part.offset, place, part.into.size());
            place += part.into.size();
        }
        answer_.resize(size);
        own.answer.buffer().read(std::span(answer_));
        for (auto next = answer_.begin(); const Part& part : parts)
            next = std::ranges::copy_n(next, std::ssize(part.into), part.into.begin()).in;
    }

    std::shared_ptr<GlThread> thread_ = GlThread::shared();
    std::unique_ptr<Buffers> buffers_;
    std::map<std::uint64_t, Resident> residents_;  ///< by their systems' revisions
    std::vector<std::byte> answer_;
    double unit_stiffness_ = 1.0;
    int field_count_ = 0;  ///< that this step's pieces have
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Device> Device::open() {
    try {
        return std::make_unique<gpu::GlDevice>();
    } catch (const Error& error) {
        throw Error(fmt::format(R"(solver = "gpu" cannot run here, though "projective" can. {})",
                                error.what()));
    }
}

}  // namespace choron
