#include <doctest/doctest.h>
#include <sys/stat.h>

#include <csignal>
#include <future>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/threads/parallel.hpp"

namespace warpcost {
namespace {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(TemporaryFolder, "a file is replaced through its link, and keeps its mode") {
    write_file(path() / "real", "old");
    fs::permissions(path() / "real", fs::perms::owner_all);
    fs::create_symlink("real", path() / "link");
    write_file(path() / "link", "new");
    CHECK(fs::is_symlink(path() / "link"));
    CHECK(read_file(path() / "real") == "new");
    CHECK(fs::status(path() / "real").permissions() == fs::perms::owner_all);
    CHECK(std::distance(fs::directory_iterator(path()), {}) == 2);
}

TEST_CASE_FIXTURE(TemporaryFolder, "a pipe is written in place") {
    REQUIRE(mkfifo((path() / "pipe").c_str(), 0600) == 0);
    auto received = std::async(std::launch::async, [&] { return read_file(path() / "pipe"); });
    write_file(path() / "pipe", "text");
    CHECK(received.get() == "text");
    CHECK(fs::is_fifo(path() / "pipe"));
}

TEST_CASE_FIXTURE(TemporaryFolder,
                  "a file that cannot be read or written is named, with the cause") {
    CHECK_THROWS_WITH_AS(read_file(path() / "absent"), doctest::Contains("absent: No such file"),
                         InputError);
    CHECK_THROWS_WITH_AS(write_file(path(), ""), doctest::Contains("Is a directory"), InputError);
    CHECK_THROWS_WITH_AS(write_file("/dev/full", "x"), doctest::Contains("No space"), MachineError);
}

TEST_CASE_FIXTURE(TemporaryFolder, "a program gets its words, folder and environment as they are") {
    const ProcessResult result =
        run_process({.command = {"sh", "-c", "echo \"$0 $X\"; pwd -P >&2; exit 3", "$(id) *"},
                     .folder = path(),
                     .environment = {{"X", "y"}}});
    CHECK(result.output == "$(id) * y\n");
    CHECK(result.errors == canonical(path()).string() + "\n");
    CHECK(result.status == 3);
    CHECK_THROWS_AS(run_process({.command = {"/no/such/program"}}), MachineError);
}

TEST_CASE("a pool's threads do each task once, and the first failure in order is thrown") {
    ThreadPool pool(3);
    std::vector<int> done(50);
    for (int round = 0; round < 20; ++round)
        pool.run(done.size(), [&](std::size_t index, unsigned) { ++done[index]; });
    CHECK(done == std::vector(50, 20));
    const auto failing = [](std::size_t index, unsigned) {
        if (index >= 7) fail("task {}", index);
    };
    CHECK_THROWS_WITH_AS(pool.run(50, failing), "task 7", InputError);
}

TEST_CASE("the library installs no signal handler") {
    std::signal(SIGHUP, SIG_DFL);
    const TemporaryFolder folder;
    write_file(folder.path() / "file", "text");
    run_process({.command = {"true"}});
    CHECK((std::signal(SIGHUP, SIG_DFL) == SIG_DFL));
}

}  // namespace
}  // namespace warpcost
