#include "gpu/measure.hpp"

#include "gpu/bench.hpp"
#include "gpu/packet.hpp"

namespace warpcost::gpu {
namespace {

void visit_fields(auto& visit, Device& d) {
    visit(d.name, d.driver, d.cc, d.sms, d.clock, d.memory_clock, d.bus_bits, d.l2, d.memory);
}

void visit_fields(auto& visit, Measurement& m) {
    visit(m.time, m.spread, m.warm_time, m.counters, m.method, m.limitation);
}

void visit_fields(auto& visit, Answers& answers) { visit(answers); }

/// run_isolated, for tasks that answer with a value. A task gets its number, and a way to reply.
template <class Answer, class Task>
std::vector<Outcome<Answer>> isolated_answers(std::size_t count, const MeasureOptions& options,
                                              Task task) {
    const auto in_child = [&](std::size_t i, const Reply& reply) {
        task(i, [&](Answer answer) {
            PacketWriter writer;
            visit_fields(writer, answer);
            reply(writer.bytes());
        });
    };
    std::vector<Outcome<Answer>> outcomes(count);
    run_isolated(count, in_child, [&](std::size_t i, const Outcome<std::string>& outcome) {
        outcomes[i].failure = outcome.failure;
        if (outcome.answer) {
            PacketReader reader(*outcome.answer);
            visit_fields(reader, outcomes[i].answer.emplace());
        }
        if (options.progress) options.progress(i + 1);
    });
    return outcomes;
}

}  // namespace

std::string_view name_of(Method method) {
    switch (method) {
        case Method::profiler: return "profiler";
        case Method::trace: return "trace";
        case Method::events: return "events";
    }
    return "";
}

Device find_device() {
    const auto task = [](std::size_t /*unused*/, auto reply) { reply(query_device()); };
    const Outcome<Device> outcome = isolated_answers<Device>(1, {}, task).front();
    if (!outcome.answer) std::rethrow_exception(outcome.failure);
    return *outcome.answer;
}

std::vector<Outcome<Measurement>> measure(std::span<const Job> jobs,
                                          const MeasureOptions& options) {
    std::optional<Context> context;  // Only ever set in a child.
    std::optional<Bench> bench;
    return isolated_answers<Measurement>(jobs.size(), options, [&](std::size_t i, auto reply) {
        if (!bench) bench.emplace(context.emplace(), options);
        const LoadedJob job(*context, jobs[i]);
        Measurement measurement = bench->measure_cold(job);
        reply(measurement);  // A kernel may fail only when it runs on its own output.
        measurement.warm_time = bench->measure_warm(job);
        reply(measurement);
    });
}

std::vector<Outcome<Answers>> compute(std::span<const Job> jobs, const MeasureOptions& options) {
    std::optional<Context> context;
    return isolated_answers<Answers>(jobs.size(), options, [&](std::size_t i, auto reply) {
        if (!context) context.emplace();
        const LoadedJob job(*context, jobs[i]);
        const std::vector<Buffer>& buffers = jobs[i].launch.buffers;
        std::vector<std::vector<std::byte>> before;
        for (std::size_t b = 0; b < buffers.size(); ++b) before.push_back(job.download(b));
        run_once(job, options.timeout);
        Answers answers;
        for (std::size_t b = 0; b < buffers.size(); ++b) {
            std::vector<std::byte> after = job.download(b);
            if (after != before[b]) answers[buffers[b].name] = std::move(after);
        }
        reply(std::move(answers));
    });
}

}  // namespace warpcost::gpu
