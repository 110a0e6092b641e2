#include "cli/print_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "cli/print_json.h"

namespace choron::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Vector>
std::vector<double> to_list(const Vector& vector) {
    return {vector.begin(), vector.end()};
}

Json body_json(const Report::NamedBody& named) {
    const auto& [name, body, ran_on] = named;
    return {
        {"name", name},
        {"vertices", body.vertices},
        {"elements", body.elements},
        {"detail_elements", body.detail_elements},
        {"worst_quality", body.worst_quality},
        {"pieces", body.piece_volumes.size()},
        {"piece_volumes", body.piece_volumes},
        {"rest_volume", body.rest_volume},
        {"volume", body.volume},
        {"boundary_volume", body.boundary_volume},
        {"mass", body.mass},
        {"centre", to_list(body.centre)},
        {"momentum", to_list(body.momentum)},
        {"angular_momentum", to_list(body.angular_momentum)},
        {"min", to_list(body.bounds.min)},
        {"max", to_list(body.bounds.max)},
        {"max_speed", body.max_speed},
        {"kinetic_energy", body.kinetic_energy},
        {"elastic_energy", body.elastic_energy},
        {"inverted", body.inverted},
        {"asleep", body.asleep},
        {"ran_on", ran_on},
    };
}

double per_step(int total, const GpuLog& gpu) {
    return static_cast<double>(total) / std::max(1, gpu.steps);
}

Json gpu_json(const GpuLog& gpu) {
    return {{"device", gpu.device},
            {"steps", gpu.steps},
            {"dispatches",
             {{"mean", per_step(gpu.total.dispatches, gpu)}, {"max", gpu.most.dispatches}}},
            {"read_backs",
             {{"mean", per_step(gpu.total.read_backs, gpu)}, {"max", gpu.most.read_backs}}}};
}

void print_gpu(const GpuLog& gpu, std::span<const Report::NamedBody> bodies) {
    fmt::print("gpu          {}: {} steps, of {:.0f} dispatches and {:.3g} read-backs\n",
               gpu.device, gpu.steps, per_step(gpu.total.dispatches, gpu),
               per_step(gpu.total.read_backs, gpu));
    for (const std::string_view place : {"gpu", "both", "cpu"}) {
        std::vector<std::string_view> names;
        for (const Report::NamedBody& body : bodies) {
            if (body.ran_on == place) names.push_back(body.name);
        }
        if (!names.empty()) fmt::print("ran on {:<5} {}\n", place, fmt::join(names, ", "));
    }
}

Json report_json(const Report& report) {
    Json bodies = Json::array();
    for (const Report::NamedBody& body : report.bodies) bodies.push_back(body_json(body));
    const auto& [median, p99, max] = report.step_ms;
    const auto& [volume, area, triangles, closed] = report.slice;
    Json json{
        {"steps", report.steps},
        {"time", report.time},
        {"state_hash", fmt::format("{:016x}", report.state_hash)},
        {"step_ms", {{"median", median}, {"p99", p99}, {"max", max}}},
        {"recoveries", report.recoveries},
        {"max_penetration", report.max_penetration},
        {"contacts", {{"pairs", report.contacts.pairs}, {"points", report.contacts.points}}},
        {"solver",
         {{"factorisations", report.solver.factorisations},
          {"updates", report.solver.updates},
          {"residual", report.solver.residual},
          {"unconverged", report.solver.unconverged}}},
        {"slice",
         {{"volume", volume}, {"area", area}, {"triangles", triangles}, {"closed", closed}}},
        {"bodies", bodies},
        {"joints", Json::array()},
    };
    for (const JointMeasures& joint : report.joints) {
        json["joints"].push_back({{"force", joint.force},
                                  {"gap", joint.gap},
                                  {"travel", joint.travel},
                                  {"broken", joint.is_broken}});
    }
    for (std::size_t i = 0; i < kStageNames.size(); ++i)
        json["stage_ms"][std::string(kStageNames[i])] = report.stage_ms[i];
    if (report.gpu) json["gpu"] = gpu_json(*report.gpu);
    if (const auto& poke = report.indenter)
        json["poke"] = {{"depth", poke->depth()}, {"force", poke->force}};
    if (const auto& recording = report.recording) {
        json["recording"] = {{"steps", recording->steps},
                             {"time", recording->time},
                             {"cuts", recording->cuts},
                             {"checkpoints", recording->checkpoints}};
    }
    return json;
}

void print_recording(const Report::Recorded& recording) {
    constexpr std::size_t kMostListed = 12;
    const std::span all(recording.checkpoints);
    fmt::print("recording    {} steps ({:.4g} s), {} with cuts\n", recording.steps, recording.time,
               recording.cuts.size());
    fmt::print("checkpoints  {}{}\n", all.size() > kMostListed ? "... " : "",
               fmt::join(all.last(std::min(all.size(), kMostListed)), " "));
}

void print_table(const Report& report) {
    if (report.recording) print_recording(*report.recording);
    fmt::print("steps        {} ({:.4g} s), {} rolled back\n", report.steps, report.time,
               report.recoveries);
    if (report.step_ms.max > 0.0) {
        fmt::print("step time    {:.2f} ms median, {:.2f} p99, {:.2f} max\n", report.step_ms.median,
                   report.step_ms.p99, report.step_ms.max);
        fmt::print("by stage    ");
        for (std::size_t i = 0; i < kStageNames.size(); ++i)
            fmt::print("{} {} {:.2f}", i == 0 ? "" : ",", kStageNames[i], report.stage_ms[i]);
        fmt::print("\n");
    }
    fmt::print("factors      {} made afresh, {} updates\n", report.solver.factorisations,
               report.solver.updates);
    if (report.gpu) print_gpu(*report.gpu, report.bodies);
    if (report.solver.unconverged > 0)
        fmt::print("newton       gave up in {} steps\n", report.solver.unconverged);
    if (const auto& poke = report.indenter)
        fmt::print("poke         depth {:.4g}, force {:.5g}\n", poke->depth(), poke->force);
    fmt::print("contacts     {} pairs, {} points\n", report.contacts.pairs, report.contacts.points);
    if (const std::vector<JointMeasures>& joints = report.joints; !joints.empty()) {
        fmt::print("joints       {}, {} broken; largest force {:.5g}, gap {:.3g}\n", joints.size(),
                   std::ranges::count(joints, true, &JointMeasures::is_broken),
                   std::ranges::max(joints, {}, &JointMeasures::force).force,
                   std::ranges::max(joints, {}, &JointMeasures::gap).gap);
    }
    fmt::print("penetration  {:.3g}\n", report.max_penetration);
    fmt::print("slice        volume {:.7g}, area {:.7g}, {} triangles, {}\n", report.slice.volume,
               report.slice.area, report.slice.triangles, report.slice.closed ? "closed" : "open");
    fmt::print("state hash   {:016x}\n\n", report.state_hash);

    fmt::print("{:<16} {:>9} {:>6} {:>12} {:>12} {:>10} {:>10}  {}\n", "body", "elements", "pieces",
               "rest volume", "volume", "mass", "max speed", "centre");
    for (const auto& [name, body, ran_on] : report.bodies) {
        fmt::print("{:<16} {:>9} {:>6} {:>12.7g} {:>12.7g} {:>10.5g} {:>10.3g}  {:.3f}\n", name,
                   body.elements, body.piece_volumes.size(), body.rest_volume, body.volume,
                   body.mass, body.max_speed, fmt::join(to_list(body.centre), " "));
    }
}

}  // namespace

void print_report(const Report& report, bool json) {
    if (json) {
        print_json(report_json(report));
    } else {
        print_table(report);
    }
}

}  // namespace choron::cli
