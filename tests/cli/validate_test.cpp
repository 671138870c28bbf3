#include "tests/cli/program.hpp"

using namespace warpcost;

namespace {

/// A copy of 2^20 floats makes 65,536 requests of 4 sectors.
const std::string validated_copy =
    "printf 'case;time_us;load_sectors;store_sectors;card\\nb[i] = a[i];1000,5;131072;131072;Tesla "
    "T4\\n' > m.csv; "
    "warpcost validate -e 'b[i] = a[i]' --size 1048576 --measured m.csv";

const std::string with_mock_gpu = "export LD_LIBRARY_PATH=" WARPCOST_BINARY_DIR "/tests/gpu/mock; ";

}  // namespace

TEST_CASE("validate takes the card from the measurements, and shows each error") {
    const std::string text = text_of(validated_copy);
    CHECK(says(text, "on Tesla T4"));
    CHECK(says(text, "sectors 262,144 262,144 0%"));
    CHECK(says(text_of(validated_copy + " --format json"), "\"measured\": 1000.5"));
    CHECK(says(text_of(validated_copy + " --format html"), "<svg"));
}

TEST_CASE("an error beyond --tolerance gives status 1") {
    const ProcessResult run = shell(validated_copy + " --tolerance 50");
    CHECK(run.status == 1);
    CHECK(says(run.errors, "the error in time"));
    CHECK(shell(validated_copy + " --tolerance 100%").status == 0);
}

TEST_CASE("a case without a measurement cannot pass a tolerance") {
    CHECK(says(text_of(validated_copy + " -e 'a[2*i]'"), "Not measured: a[2*i]"));
    CHECK(shell(validated_copy + " -e 'a[2*i]' --tolerance 100").status == 2);
}

TEST_CASE("validate overwrites none of its inputs, and refuses options that contradict") {
    check_refused(validated_copy + " -o m.csv", "would overwrite an input");
    check_refused(validated_copy + " --save n.csv", "leave out either");
    check_refused("warpcost validate -e 'a[i]' --no-predict", "needs --save");
    check_refused("warpcost calibrate", "-o FILE.yaml");
}

TEST_CASE("without a GPU, a live run exits with 3 and says what to do") {
    for (const std::string command : {"validate -e 'a[i]'", "calibrate -o card.yaml"}) {
        const ProcessResult run = shell("CUDA_VISIBLE_DEVICES= warpcost " + command);
        CHECK(run.status == 3);
        CHECK(says(run.errors, "no NVIDIA GPU"));
        CHECK(says(run.errors, "--measured"));
    }
}

TEST_CASE("what a live run saves gives the same comparison anywhere") {
    const std::string command = "warpcost validate -e 'b[i] = a[i-1]' --size 4096 ";
    CHECK(shell("(" + with_mock_gpu + command + "--save m.csv > live) && " + command +
                "--measured m.csv | cmp - live && grep -q 'method: profiler' live")
              .status == 0);
}
