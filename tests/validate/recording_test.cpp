#include "validate/src/recording.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"

using namespace warpcost;
using doctest::Approx;
using doctest::Contains;

namespace {

validate::Recording parsed(std::string_view text) {
    return validate::parse_recording(text, "m.csv");
}

double first_time_us(const validate::Recording& recording) {
    return in_microseconds(recording.records.at(0).measurement.time.value());
}

double first_counter(const validate::Recording& recording, const std::string& name) {
    return recording.records.at(0).measurement.counters.at(name);
}

}  // namespace

TEST_CASE("the corpus's measurements load, though they name no card") {
    const auto recording =
        validate::load_recording(WARPCOST_SOURCE_DIR "/validate/measurements/h100/corpus.csv");
    CHECK(recording.records.size() == 142);
    CHECK(first_time_us(recording) == Approx(2.72));
    CHECK(first_counter(recording, "load_sectors") == 128);
}

TEST_CASE("what is saved is read back, whatever is in the names") {
    const std::string name = "=a[i] = b[2*i]; \"x\",\ny";
    const validate::Recording saved{{.name = "Tesla T4",
                                     .driver = "580.65",
                                     .cc = {7, 5},
                                     .sms = 40,
                                     .clock = Hertz(1590e6),
                                     .l2 = Bytes(4 << 20)},
                                    {{{"k.yaml", name, "tile<float, 32>", Dim3{4, 2}, Dim3{32}},
                                      {.time = Seconds(12.34e-6),
                                       .spread = 0.015,
                                       .counters = {{"dram_read_bytes", 12345678901}},
                                       .method = "trace"}}}};
    const std::string text = to_csv(saved);
    const validate::Recording read = parsed(text);
    CHECK(to_csv(read) == text);
    CHECK(read.records.at(0).launch.case_name == name);
    CHECK(read.records.at(0).launch.grid == Dim3{4, 2});
    CHECK(read.device.cc == ComputeCapability{7, 5});
    CHECK(first_time_us(read) == Approx(12.34));
    CHECK(first_counter(read, "dram_read_bytes") == 12345678901);
    CHECK_FALSE(read.records.at(0).measurement.warm_time);
}

TEST_CASE("a spreadsheet's copy gives the same figures") {
    for (const std::string_view text : {
             "case,time_us,load_sectors\na,1234.5,131072\n",
             "case;time_us;load_sectors\na;1234,5;131072\n",
             "case;time_us;load_sectors\na;1.234,5;131.072\n",
             "case,time_us,load_sectors\na,\"1,234.50\",\"131,072\"",
             "case,time_us,load_sectors\na,\"1234,5\",131072\n",
             "Case\tTime us\tLoad Sectors\na\t1 234,5\t131\u00A0072\n",
             ("sep=;\nMy \"runs;;\n;;\nload_sectors;case;time_us;;\n\n"
              "1.31072E+05; a ;1234.5;;\n;;\n"),
         }) {
        CAPTURE(text);
        CHECK(first_time_us(parsed(text)) == Approx(1234.5));
        CHECK(first_counter(parsed(text), "load_sectors") == 131072);
    }
}

TEST_CASE("what could be misread is refused, with its line") {
    const auto refuses = [](std::string_view text, const char* message) {
        CHECK_THROWS_WITH_AS(parsed(text), Contains(message), InputError);
    };
    refuses("case;time_us\na;1.234\n", "m.csv:2: `1.234` under `time_us` may have a decimal mark");
    refuses("case;time_us\na;1.5\nb;2.5\nc;3,5\n", "m.csv:4: `3,5`");
    refuses("case,time_us\na,2,72\n", "3 cells under 2 titles");
    refuses("case,time_us\na,-1\n", "not a number");
    refuses("case,time_us\na,0\n", "leave it empty");
    refuses("case,time_us\n\"a,1\n", "never closed");
    refuses("case,time_us,time_us\na,1,2\n", "two columns");
    refuses("case,time_us,format\na,1,2\n", "format 2");
    refuses("case,time_us,card\na,1,T4\nb,1,A100\n", "one card at a time");
    refuses("case,time_ms\na,1\n", "no times or counters");
    refuses("name,time_us\na,1\n", "no column titled `case`");
}

TEST_CASE("Nsight Compute's raw page is read with its units") {
    const auto recording = parsed(R"csv(==PROF== Connected to process 7
"a program's own line, with an open quote
"ID","Kernel Name","Block Size","Grid Size","device__attribute_display_name","dram__bytes_read.sum","gpu__time_duration.sum","smsp__inst_executed.sum"
"","","","","","Mbyte","ms","inst"
"0","void ns::tile<float, (int)32>(const T1 *, int)","(32, 8, 1)","(64, 64, 1)","Tesla T4","1,033.56","0.25","no data"
)csv");
    CHECK(recording.device.name == "Tesla T4");
    CHECK(first_time_us(recording) == Approx(250));
    CHECK(first_counter(recording, "dram_read_bytes") == Approx(1033.56e6));
    CHECK_FALSE(recording.records.at(0).measurement.counters.contains("warp_instructions"));
    CHECK(find_record(recording, {.kernel = "ns::tile<float, 32>"}) != nullptr);
    CHECK(find_record(recording, {.kernel = "ns::tile<float, 16>"}) == nullptr);
}

TEST_CASE("Nsight Compute's details page gives a record for each launch") {
    const auto recording = parsed(
        R"csv("ID","Kernel Name","Block Size","Grid Size","Metric Name","Metric Unit","Metric Value","Rule Name"
"0","copy(float *)","(256, 1, 1)","(8, 1, 1)","Duration","ns","30,496",
"0","copy(float *)","(256, 1, 1)","(8, 1, 1)","SM Frequency","cycle/nsecond","1.97"
"0","copy(float *)","(256, 1, 1)","(8, 1, 1)","","","","SOLBottleneck"
"1","copy(float *)","(256, 1, 1)","(16, 1, 1)","Duration","usecond","41.5",
)csv");
    CHECK(first_time_us(recording) == Approx(30.496));
    CHECK(first_counter(recording, "sm_hz") == Approx(1.97e9));
    CHECK(find_record(recording, {.kernel = "copy", .grid = Dim3{16}}) == &recording.records.at(1));
    CHECK_THROWS_WITH_AS(find_record(recording, {.kernel = "copy", .grid = Dim3{9}}),
                         Contains("give warpcost::Input::grid 8 warpcost::Input::block 256"),
                         InputError);
}

TEST_CASE("cases of one name are told apart by their file, or refused") {
    const auto recording = parsed("file,case,time_us\nx.yaml,a,1\ny.yaml,a,2\n");
    CHECK(find_record(recording, {"y.yaml", "a"}) == &recording.records.at(1));
    CHECK_THROWS_WITH_AS(find_record(recording, {"z.yaml", "a"}), Contains("m.csv:2 and m.csv:3"),
                         InputError);
}

namespace {

/// Nsight Compute's details page: each row is a metric, its unit and its value.
validate::Recording details(std::initializer_list<std::string_view> rows) {
    std::string text = "ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n";
    for (const std::string_view row : rows) text.append("0,copy,").append(row).append("\n");
    return parsed(text);
}

}  // namespace

TEST_CASE("sectors, bytes and nanoseconds are whole, so a point in them parts thousands") {
    const auto german = details({"gpu__time_duration.sum,ns,6.016",
                                 "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,sector,131.072",
                                 "dram__bytes_read.sum,byte,128.000"});
    CHECK(first_time_us(german) == Approx(6.016));
    CHECK(first_counter(german, "load_sectors") == 131072);
    CHECK(first_counter(german, "dram_read_bytes") == 128000);
    CHECK(first_counter(parsed("ID,Kernel Name,dram__bytes_read.sum\n,,byte\n0,copy,131.072\n"),
                        "dram_read_bytes") == 131072);
    CHECK(first_counter(parsed("case,load_sectors\ncopy,131.072\n"), "load_sectors") == 131072);
    CHECK(first_counter(details({"dram__bytes_read.sum,Mbyte,4.125"}), "dram_read_bytes") ==
          4125000);
}

TEST_CASE("a count that nothing settles, or that the other numbers contradict, is an error") {
    CHECK_THROWS_WITH_AS(details({"dram__bytes_read.sum,byte,128.000"}),
                         Contains("thousands separator"), InputError);
    CHECK_THROWS_WITH_AS(parsed("case,time_us,load_sectors\ncopy,6.02,131.072\n"),
                         Contains("`131.072` under `load_sectors`"), InputError);
}

TEST_CASE("the raw page's columns may come in any order, and in capitals") {
    CHECK(first_counter(parsed("DRAM__BYTES_READ.SUM,KERNEL NAME,ID\nKbyte,,\n2.5,copy,0\n"),
                        "dram_read_bytes") == 2500);
}

TEST_CASE("an RTX 50's DRAM counters are read under its own names") {
    const auto rtx50 =
        details({"dram__bytes_op_read.sum,byte,\"4,194,304\"", "dram__bytes_op_write.sum,byte,0"});
    CHECK(first_counter(rtx50, "dram_read_bytes") == 4194304);
    CHECK(first_counter(rtx50, "dram_write_bytes") == 0);
}
