#include "sim/runtime/program/build.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <future>

#include "base/error.hpp"
#include "base/text/text.hpp"
#include "embedded/program_headers.hpp"
#include "sim/input/compiler/toolkit.hpp"
#include "sim/input/compiler/workspace.hpp"

namespace warpcost::runtime {
namespace {

/// What a build can need that its user did not ask for.
struct Remedies {
    bool cuda12_names = false;
    bool device_linking = false;

    bool operator==(const Remedies&) const = default;
};

bool misses_cuda12_names(std::string_view log) {
    constexpr std::array signs{"cudaThread", "cudaDeviceProp", "cudaMemLocation"};
    return std::ranges::any_of(signs, [&](const char* sign) { return contains(log, sign); });
}

/// Whether the PTX that nvcc kept in `folder` declares a C++ function that it does not define.
bool calls_other_sources(const std::filesystem::path& folder) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        if (file.path().extension() != ".ptx") continue;
        const std::string ptx = read_file(file);
        for (const std::string_view line : split(ptx, '\n')) {
            if (line.starts_with(".extern .func") && contains(line, " _Z")) return true;
        }
    }
    return false;
}

bool has_flag_with(const CompilerOptions& options, std::initializer_list<std::string_view> parts) {
    const std::string flags = join(options.flags, " ");
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(flags, part); });
}

/// One attempt. Each source has a workspace of its own, as each has its own folder and options.
class ProgramBuild {
public:
    ProgramBuild(const BuildJob& job, Remedies remedies) : job_(job), remedies_(remedies) {
        for (const std::filesystem::path& source : job.sources) {
            const std::string text = read_text(source);
            NvccWorkspace& nvcc = workspaces_.emplace_back(sort_options(job.compiler, source));
            staged_.push_back(nvcc.add_source(source, text));
            const EmbeddedFile& header = program_headers().front();
            write_file(nvcc.folder() / header.name, header.text);
        }
        if (!has_flag_with(job.compiler, {"-arch", "-gencode", "-generate-code"})) {
            const std::string machine = architecture_name(nearest_architecture(job.card));
            flags_.push_back("-arch=" + replace_all(machine, "sm_", "compute_"));
        }
        if (remedies.device_linking) flags_.emplace_back("-rdc=true");
    }

    /// Compiles every source, and returns the remedies that this shows to be needed.
    Remedies compile() {
        std::atomic<std::size_t> next = 0;
        std::vector<ProcessResult> results(staged_.size());
        std::vector<std::future<void>> workers(std::min<std::size_t>(job_.threads, staged_.size()));
        for (auto& worker : workers) {
            worker = std::async(std::launch::async, [&] {
                for (std::size_t k = next++; k < results.size(); k = next++)
                    results[k] = compile(k);
            });
        }
        for (auto& worker : workers) worker.get();

        Remedies needed = remedies_;
        for (std::size_t k = 0; k < results.size(); ++k) {
            if (results[k].status != 0) errors_ += results[k].output + results[k].errors;
            needed.device_linking |=
                !links_device_code() && calls_other_sources(workspaces_[k].folder());
        }
        needed.cuda12_names |= misses_cuda12_names(errors_);
        return needed;
    }

    void link() const {
        if (!errors_.empty()) fail("the program does not compile:\n{}", trim(errors_));
        const NvccWorkspace& nvcc = workspaces_.front();
        std::vector<std::string> arguments = flags_;
        for (std::size_t k = 0; k < workspaces_.size(); ++k) {
            arguments.push_back(fmt::format("object{}.o", k));
            rename(workspaces_[k].folder() / "source.o", nvcc.folder() / arguments.back());
        }
        arguments.insert(arguments.end(), {"-cudart", "shared", "-o", "program"});
        const ProcessResult result = nvcc.run(arguments);
        if (result.status != 0) {
            fail(
                "the program does not link; name all of its sources, and give libraries as "
                "--nvcc-flag=-lNAME:\n{}",
                trim(result.output + result.errors));
        }
        rename(nvcc.folder() / "program", job_.executable);
    }

private:
    bool links_device_code() const {
        return remedies_.device_linking || has_flag_with(job_.compiler, {"-rdc", "-relocatable"});
    }

    ProcessResult compile(std::size_t source) const {
        std::vector<std::string> arguments = flags_;
        arguments.insert(arguments.end(),
                         {"-w", "-lineinfo", "--keep", "-c", staged_[source], "-o", "source.o"});
        // With --version, ptxas skips a check that only costs time; but nvlink would stop at it.
        if (!links_device_code()) arguments.insert(arguments.end(), {"-Xptxas", "--version"});
        if (remedies_.cuda12_names) {
            arguments.insert(arguments.end(),
                             {"-include", std::string(program_headers().front().name)});
        }
        return workspaces_[source].run(arguments);
    }

    const BuildJob& job_;
    Remedies remedies_;
    std::deque<NvccWorkspace> workspaces_;
    std::vector<std::string> staged_;
    std::vector<std::string> flags_;
    std::string errors_;
};

std::vector<std::string> notes_on(Remedies remedies) {
    std::vector<std::string> notes;
    if (remedies.cuda12_names) {
        notes.emplace_back(
            "the program uses names that CUDA 13 removed; they were put back for it");
    }
    if (remedies.device_linking) {
        notes.emplace_back("device code calls across sources, so they were built with -rdc=true");
    }
    return notes;
}

}  // namespace

bool is_source_file(const std::filesystem::path& path) {
    constexpr std::array extensions{".cu", ".cpp", ".cc", ".cxx", ".c"};
    return std::ranges::any_of(extensions,
                               [&](const char* end) { return path.extension() == end; });
}

std::vector<std::string> build_program(const BuildJob& job) {
    for (Remedies remedies;;) {
        ProgramBuild build(job, remedies);
        const Remedies needed = build.compile();
        if (needed == remedies) {
            build.link();
            return notes_on(remedies);
        }
        remedies = needed;
    }
}

}  // namespace warpcost::runtime
