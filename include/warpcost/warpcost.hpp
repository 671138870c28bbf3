#pragma once

// What each memory access of a CUDA kernel costs, without a GPU.
//
//     warpcost::Query query;
//     query.formula = "out[i] = in[2*i]";
//     query.gpu = "t4";
//     auto sectors = warpcost::predict(query).at(0).counters.at("load_sectors");
//
// It needs C++17. Later releases only add to it, and add a member only at the end of its struct.
// Its functions print nothing, and may be called from several threads at once.

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpcost {

/// An input, its launch and a card. A member means what the option of `warpcost predict` beside
/// it means; one that is empty or zero is not given.
struct Query {
    /// A .cu, .cuh or .ptx file, or a case file. CUDA is compiled, with the caller's rights.
    std::string file;
    std::string formula;       ///< -e, in place of `file`
    std::string gpu = "h100";  ///< --gpu: one card, generation or card file

    std::string kernel;                  ///< --kernel
    std::vector<std::string> cases;      ///< --case
    std::vector<std::uint32_t> grid;     ///< --grid
    std::vector<std::uint32_t> size;     ///< --size
    std::vector<std::uint32_t> block;    ///< --block
    std::uint64_t shared_bytes = 0;      ///< --shared
    std::vector<std::string> arguments;  ///< --arg, each as NAME=VALUE
    std::string element_type;            ///< --type
    std::optional<bool> l1;              ///< --l1

    std::vector<std::string> defines;          ///< -D
    std::vector<std::string> include_folders;  ///< -I
    std::vector<std::string> nvcc_flags;       ///< --nvcc-flag

    bool exact = false;                  ///< --exact
    bool warm = false;                   ///< --warm
    bool advice = true;                  ///< The opposite of --no-advice
    unsigned threads = 0;                ///< --threads
    std::uint64_t max_steps = 0;         ///< --max-steps
    std::uint64_t max_memory_bytes = 0;  ///< --max-memory
};

/// All the instructions with one line, buffer, space, operation and width.
struct SiteCost {
    std::string file;
    int line = 0;
    std::string space;  ///< "global", "shared", ...
    std::string op;     ///< "load", "store", ...
    std::string buffer;
    unsigned width = 0;  ///< In bytes.

    std::uint64_t requests = 0;
    std::uint64_t transactions = 0;
    std::uint64_t ideal_transactions = 0;
    std::uint64_t bytes = 0;
    std::uint64_t useful_bytes = 0;
};

/// One launch on one card. The names and meanings are those of the JSON report.
struct Prediction {
    std::string case_name;
    std::string kernel;
    std::string gpu;
    bool exact = false;  ///< If not, the launch was sampled.

    /// These three are empty if there is a `no_time_reason`.
    std::optional<double> time_us;
    std::optional<double> bandwidth_gbps;
    std::string limiter;

    std::map<std::string, std::uint64_t> counters;
    std::vector<SiteCost> sites;
    std::vector<std::string> advice;       ///< Each a finding and its fix, the largest gain first.
    std::vector<std::string> assumptions;  ///< What was guessed, as the options that would say so.
    std::vector<std::string> warnings;
    std::vector<std::string> warning_codes;  ///< One for each warning; docs/reports.md lists them.

    std::string code;         ///< What the model executed: "ptx" or "sass".
    std::string code_reason;  ///< Why it was PTX.
    std::string no_time_reason;
};

/// Its message says what went wrong, where, and what to do instead.
class PredictionError : public std::runtime_error {
public:
    enum class Cause { bad_input, machine_lacks };

    PredictionError(Cause cause, const std::string& message)
        : std::runtime_error(message), cause_(cause) {}

    Cause cause() const { return cause_; }

private:
    Cause cause_;
};

/// One prediction for each case of a case file, or each kernel of a source if none is named.
/// Throws a PredictionError for the first launch that fails.
std::vector<Prediction> predict(const Query& query);

/// The same as a whole report, which schemas/report.schema.json describes.
std::string predict_json(const Query& query);

/// The ids of the cards that are built in, oldest first.
std::vector<std::string> gpu_names();

/// Of the library, such as "0.1.0".
std::string version();

}  // namespace warpcost
