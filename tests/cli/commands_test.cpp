// explain, compare, sweep and gpus.
#include "base/text/wording.hpp"
#include "program.hpp"

namespace warpcost {
namespace {

std::vector<std::string> variants_in(const Report& report) {
    std::vector<std::string> names;
    for (const Result& result : report.results) names.push_back(result.variant);
    return names;
}

TEST_CASE("explain draws the segments of a misaligned load on cc 1.3") {
    const std::string text = text_of("warpcost explain -e 'a[i+1]' --grid 1 --gpu cc1.3");
    CHECK(says(text, "3 transactions move 224 B for 128 B used (57.1%). Ideal: 2, 128 B"));
    CHECK(says(text, "lanes 0-15 [.####### ######## #....... ........] 128 B"));
    CHECK(says(text, "lanes 16-30 [.####### ########] 64 B"));
    CHECK(says(text, "lane 31 [#.......] 32 B"));
}

TEST_CASE("explain says what changed between generations") {
    CHECK(says(text_of("warpcost explain -e 'a[i+1]' --grid 1 --gpu cc1.1,cc7.5"),
               "1,024 B in 32 transactions become 160 B in 5 transactions"));
}

TEST_CASE("explain takes bare addresses, with idle lanes") {
    CHECK(
        says(text_of("warpcost explain 0,8,-,512 --width 8"), "2 sectors move 64 B for 24 B used"));
    CHECK(says(text_of("warpcost explain 0 128 256 4 --space shared"), "3 wavefronts. Ideal: 1"));
    check_refused("warpcost explain 0,1,2", "byte addresses, not indices");
    check_refused("warpcost explain $(seq 0 4 128)", "32 lanes");
}

TEST_CASE("explain takes the costliest warp unless one is chosen") {
    const std::string line =
        "warpcost explain -e 'b[i] = a[i * (1 + i / 32)]' --grid 2 --block 64 ";
    CHECK(says(text_of(line), "warp 1 of block 1"));
    CHECK(says(text_of(line + "--block-index 0 --warp 1"), "8 sectors"));
    CHECK(says(text_of(line + "--buffer b"), "store b"));
    check_refused(line + "--warp 2", "2 warps");
    check_refused(line + "--block-index 2", "outside the grid");
    check_refused(line + "--line 7", "line 1 (load a)");
    check_refused("warpcost explain -e 'if (i < 32) a[i]' --grid 1 --warp 1",
                  "does not make the access");
}

TEST_CASE("explain says which axis runs along the warp") {
    CHECK(says(text_of("warpcost explain $examples/transpose.cu:6 --kernel naive --grid 4,4 "
                       "--block 16,16 --arg n=64"),
               "threadIdx.x = 0..15, threadIdx.y = 0..1"));
}

TEST_CASE("the command that a report suggests runs as printed") {
    const std::string text = text_of("warpcost -e 'b[i] = a[9*i]' --grid 4096 --gpu turing");
    const std::size_t start = text.find("warpcost explain");
    REQUIRE(start != std::string::npos);
    CHECK(says(text_of(text.substr(start, text.find("\n\n", start) - start)), "32 sectors"));
}

TEST_CASE("compare leads with bytes across generations") {
    const std::string text =
        text_of("warpcost compare -e 'a[i]' -e 'a[i+1]' --grid 1 --gpu cc1.1,cc1.3,cc3.5");
    CHECK(says(text, "128 (2) 1,024 (32)"));
    CHECK(says(text, "128 (2) 224 (3)"));
    CHECK(says(text, "128 (1) 160 (2)"));
}

TEST_CASE("compare reads saved reports, and names them by their files") {
    const Report report = report_of(
        "for s in 1 8; do warpcost -e 'a[i*s]' --arg s=$s --grid 512 -o $s.json; done; warpcost "
        "compare "
        "1.json 8.json");
    CHECK(variants_in(report) == std::vector<std::string>{"1.json", "8.json"});
    CHECK(says(report.verdicts.at(0), "8x the L1 sectors"));
    check_refused("echo '[1]' > a.json; warpcost compare a.json a.json", "a.json is not a report");
}

TEST_CASE("sweep takes lists, ranges, steps and factors, and marks the best") {
    const Report report =
        report_of("warpcost sweep -e 'a[i*s]' --grid 4096 --vary s=3..4,8..16:8,1..2:x2");
    CHECK(variants_in(report) ==
          std::vector<std::string>{"s=3", "s=4", "s=8", "s=16", "s=1", "s=2"});
    CHECK(report.results.at(0).counter("load_sectors") == 4096 * 8 * 12);
    CHECK(says(report.verdicts.at(0), "s=1 is best"));
    check_refused("warpcost sweep -e 'a[i*s]' --vary s=9..1", "does not rise");
    check_refused("warpcost sweep -e 'a[i*s]' --vary s=1..1e9", "at most");
    check_refused("warpcost sweep -e 'a[i*s]'", "--vary");
}

TEST_CASE("compare gives a note that its results share once") {
    CHECK(
        text_of("warpcost compare -e 'a[i]' -e 'a[2*i]' --grid 1 --format html | grep -o 'a launch "
                "this short'") == "a launch this short\n");
}

TEST_CASE("a sweep names no best among ties") {
    const std::string line = "warpcost sweep -e 'a[i*s]' --gpu t4 --vary s=1,";
    CHECK(says(text_of(line + "-1,8 --grid 1024"), "s=1 and s=-1 tie for best"));
    const std::string text = text_of(line + "2 --grid 1");
    CHECK(says(text, "every value takes the same time"));
    CHECK_FALSE(contains(text, "best"));
}

TEST_CASE("a sweep says where whole blocks add threads") {
    const Report report = report_of("warpcost sweep -e 'a[i]' --size 256 --vary block=64,96");
    CHECK(report.results.at(0).warnings.empty());
    CHECK(says(report.results.at(1).warnings.at(0).text, "256 threads up to 288"));
}

TEST_CASE("mistakes in a sweep are laid at --vary") {
    check_refused("warpcost sweep -e 'a[i]' --grid 1 --vary nn=1,2", "--vary nn:");
    check_refused("warpcost sweep -e 'a[i*s]' --vary s=0..8:x2", "start at 0; write 0,1..8:x2");
}

TEST_CASE("a load that chooses between buffers is kept, and its bytes count from each") {
    const std::string text = text_of(
        "echo '__global__ void pick(float* o, const float* a, const float* b, int n) { int i = "
        "threadIdx.x; o[i] = i < n ? a[i] : b[i - n]; }' > p.cu; "
        "warpcost explain p.cu --grid 1 --block 32 --arg n=10");
    CHECK(says(text, "lanes 10-31 need bytes 0-87"));
    CHECK(says(text, "lanes 10-31 are not in `a`"));
    CHECK_FALSE(contains(text, "deleted"));
}

TEST_CASE("a sweep over the block keeps the number of threads") {
    for (const Result& result : report_of("warpcost sweep -e 'a[i]' --vary block=64,512").results) {
        CHECK(result.counter("load_requests") == 32768 * 8);
    }
}

TEST_CASE("a sweep finds that a name is a macro, and uses it in the block") {
    const Report report = report_of(
        "warpcost sweep $examples/matmul.cu --size 64,64 --block TILE,TILE --arg n=64 --vary "
        "TILE=16,32");
    // 128 warps load two tiles at each of n / TILE steps.
    CHECK(report.results.at(0).counter("load_requests") == 128 * 2 * 4);
    CHECK(report.results.at(1).counter("load_requests") == 128 * 2 * 2);
}

TEST_CASE("a case file applies to another source") {
    const std::string line =
        "sed 's/found.i. =/found[0] =/' $examples/gather.cu > mine.cu; warpcost "
        "$examples/gather.yaml --case sorted --source mine.cu";
    const Result result = report_of(line).results.at(0);
    CHECK(result.counter("store_sectors") == result.counter("store_requests"));
}

TEST_CASE("an edited copy of a card is compared with that card, not in its place") {
    const std::string both =
        "warpcost gpus t4 --yaml | sed 's/peak: 320/peak: 100/' >slow.yaml; "
        "warpcost compare -e 'a[i]' --grid 4096 --gpu slow.yaml,t4";
    const Report report = report_of(both);
    REQUIRE(report.results.size() == 2);
    CHECK(report.results[0].card.id == "slow.yaml");
    CHECK(report.results[1].card.id == "t4");
    const std::string text = text_of(both);
    for (const Result& result : report.results)
        CHECK(says(text, wording::duration(result.timing.value().time)));
}

TEST_CASE("gpus lists the cards, and gives one's rules") {
    CHECK(says(text_of("warpcost gpus"), "t4 Tesla T4 7.5 40 320"));
    CHECK(says(text_of("warpcost gpus cc1.1"), "half-warp"));
    CHECK(report_of(
              "warpcost gpus t4 --yaml -o mine.yaml; warpcost -e 'a[i]' --grid 1 --gpu mine.yaml")
              .results.at(0)
              .card.name == "Tesla T4");
}

}  // namespace
}  // namespace warpcost
