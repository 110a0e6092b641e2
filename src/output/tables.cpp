#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <tuple>
#include <utility>

#include "base/atomic_file.h"
#include "bodies/affine_fragment.h"
#include "output/exports.h"
#include "world/measures.h"

namespace choron {
namespace {

struct Columns {
    std::string_view names;  ///< those after "step,time,body,"

    /// Each row is to begin with `start`.
    std::string (*rows)(std::string_view start, const Body& body, const State& state);
};

template <class Vector>
auto cells(const Vector& numbers) {
    return fmt::join(numbers.data(), numbers.data() + numbers.size(), ",");
}

/// An apostrophe keeps a spreadsheet from taking the text for a formula.
std::string text_cell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string vertex_rows(std::string_view start, const Body& body, const State& /*state*/) {
    std::vector<std::tuple<int, const Piece*, int>> by_id;
    std::vector<Piece> pieces(body.pieces.size());
    std::ranges::transform(body.pieces, pieces.begin(), unreduced);
    for (const Piece& piece : pieces) {
        for (int vertex = 0; vertex < piece.solid->mesh.vertex_count(); ++vertex)
            by_id.emplace_back(piece.solid->ancestry[vertex].id, &piece, vertex);
    }
    std::ranges::sort(by_id);
    std::string rows;
    for (const auto& [id, piece, vertex] : by_id) {
        const Vec4 x = piece->position(vertex);
        const Vec4 v = piece->pose ? piece->pose->velocity_at(x) : Vec4(piece->v().col(vertex));
        fmt::format_to(std::back_inserter(rows), "{}{},{},{}\n", start, id, cells(x), cells(v));
    }
    return rows;
}

std::string totals_row(std::string_view start, const Body& body, const State& state) {
    BodyMeasures m = measure(body);
    for (const Joint& joint : state.joints) {
        if (joint.ends[0].body == body.id) m.elastic_energy += measure(joint, state).elastic_energy;
    }
    const double potential = 0.0 - m.mass * state.settings.gravity.dot(m.centre);
    const std::array amounts{m.mass,           m.volume,
                             m.kinetic_energy, m.elastic_energy,
                             potential,        m.kinetic_energy + m.elastic_energy + potential};
    return fmt::format("{}{},{},{},{},{},{}\n", start, text_cell(body.name), body.pieces.size(),
                       cells(amounts), cells(m.centre), cells(m.momentum),
                       cells(m.angular_momentum));
}

class TableExport final : public ExportJob {
public:
    TableExport(std::unique_ptr<FrameSource> source, StepRange steps,
                const std::filesystem::path& output, Columns columns)
        : ExportJob(steps.count()),
          source_(std::move(source)),
          steps_(steps),
          columns_(columns),
          file_(output) {
        file_.append(fmt::format("step,time,body,{}\n", columns.names));
    }

private:
    void make(int item) override {
        const int step = steps_[item];
        const State& state = source_->recorded(step).state;
        for (const Body& body : state.bodies) {
            const std::string start =
                fmt::format("{},{:.12g},{},", step, source_->time_of(step), body.id);
            file_.append(columns_.rows(start, body, state));
        }
    }

    bool finish() override {
        file_.close();
        file_.publish();
        return true;
    }

    std::unique_ptr<FrameSource> source_;
    StepRange steps_;
    Columns columns_;
    AtomicFile file_;
};

}  // namespace

std::unique_ptr<ExportJob> export_vertices(std::unique_ptr<FrameSource> source, StepRange steps,
                                           const std::filesystem::path& output) {
    return std::make_unique<TableExport>(std::move(source), steps, output,
                                         Columns{"id,x,y,z,w,vx,vy,vz,vw", vertex_rows});
}

std::unique_ptr<ExportJob> export_totals(std::unique_ptr<FrameSource> source, StepRange steps,
                                         const std::filesystem::path& output) {
    constexpr std::string_view kNames =
        "name,pieces,mass,volume,kinetic_energy,elastic_energy,potential_energy,total_energy,"
        "centre_x,centre_y,centre_z,centre_w,momentum_x,momentum_y,momentum_z,momentum_w,"
        "angular_momentum_xy,angular_momentum_xz,angular_momentum_xw,angular_momentum_yz,"
        "angular_momentum_yw,angular_momentum_zw";
    return std::make_unique<TableExport>(std::move(source), steps, output,
                                         Columns{kNames, totals_row});
}

}  // namespace choron
