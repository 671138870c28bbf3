#include <csignal>
#include <string>
#include <vector>

#include "cli/application.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int count, char** words) {
#ifdef __GLIBC__
    // Each arena reserves 64 MiB, which on a large machine would use up a limited address space.
    mallopt(M_ARENA_MAX, 8);
#endif
    // A write beyond `ulimit -f` then fails as on a full disk. Unlike SIG_IGN, this is not
    // inherited.
    std::signal(SIGXFSZ, [](int) {});
    return warpcost::cli::run_application(std::vector<std::string>(words + 1, words + count));
}
