#include "program.hpp"

namespace warpcost {

TEST_CASE("a signal stops the tools that were started, and leaves no temporary file") {
    // The first run of this compiler starts a child of its own, and then interrupts warpcost.
    const ProcessResult run = shell(R"(
        printf '#!/bin/sh\ncase $1 in --list-gpu-arch) echo compute_90; exit; esac\n' > nvcc
        echo "mkdir $PWD/first || exec sleep 60" >> nvcc
        echo "ls $PWD/tmp > $PWD/made; sleep 60 & echo \$! > $PWD/child" >> nvcc
        echo "kill -TERM \$PPID; wait" >> nvcc
        chmod +x nvcc; mkdir tmp; echo '__global__ void k() {}' > k.cu
        TMPDIR=$PWD/tmp WARPCOST_CACHE=$PWD/cache WARPCOST_NVCC=$PWD/nvcc warpcost k.cu --gpu h100
        echo $?; grep -cm1 warpcost- made; ls tmp
        for try in $(seq 100); do
            grep -qs '^State:.[RS]' /proc/$(cat child)/status || exit; sleep 0.05
        done
        echo alive)");
    CHECK(run.output == "143\n1\n");
}

}  // namespace warpcost
