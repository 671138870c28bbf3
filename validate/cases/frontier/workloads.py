"""The Python behind the PTX of this folder. Each workload yields (label, call)."""

from collections.abc import Callable, Iterator
from itertools import product

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch import nn

DEVICE = "cuda"
Workload = Iterator[tuple[str, Callable[[], object]]]


def rand(*shape: int, dtype: torch.dtype = torch.float16) -> torch.Tensor:
    return torch.rand(*shape, device=DEVICE).to(dtype)


def training_step(model: nn.Module, *inputs: torch.Tensor) -> Callable[[], None]:
    compiled = torch.compile(model.to(DEVICE))

    def step() -> None:
        model.zero_grad()
        compiled(*inputs).backward()

    return step


class Decoder(nn.Module):
    def __init__(self, width: int = 2048, heads: int = 16, words: int = 32000) -> None:
        super().__init__()
        self.heads, self.embed = heads, nn.Embedding(words, width)
        self.norms = nn.ModuleList(nn.RMSNorm(width) for _ in range(3))
        self.qkv, self.mix = nn.Linear(width, 3 * width, bias=False), nn.Linear(width, width, bias=False)
        self.up, self.down = nn.Linear(width, 11264, bias=False), nn.Linear(5632, width, bias=False)
        self.head = nn.Linear(width, words, bias=False)

    def forward(
        self, tokens: torch.Tensor, targets: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor
    ) -> torch.Tensor:
        def rotate(x: torch.Tensor) -> torch.Tensor:
            low, high = x.chunk(2, -1)
            return torch.cat([low * cos - high * sin, high * cos + low * sin], -1)

        x = self.embed(tokens)
        q, k, v = self.qkv(self.norms[0](x)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        x = x + self.mix(
            F.scaled_dot_product_attention(rotate(q), rotate(k), v, is_causal=True).transpose(1, 2).flatten(2)
        )
        gate, value = self.up(self.norms[1](x)).chunk(2, -1)
        x = x + self.down(F.silu(gate) * value)
        return F.cross_entropy(self.head(self.norms[2](x)).flatten(0, 1).float(), targets.flatten())


def decoder() -> Workload:
    tokens, targets = torch.randint(32000, (2, 4, 1024), device=DEVICE)
    yield (
        "",
        training_step(
            Decoder().bfloat16(),
            tokens.clone(),
            targets.clone(),
            *(rand(1024, 64, dtype=torch.bfloat16) for _ in range(2)),
        ),
    )


class Convnet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64), nn.ReLU(), nn.MaxPool2d(3, 2, 1)
        )
        self.body = nn.Sequential(nn.Conv2d(64, 64, 3, padding=1, bias=False), nn.BatchNorm2d(64))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        x = self.stem(images)
        return F.avg_pool2d(F.relu(x + self.body(x)), 2).square().mean()


def convnet() -> Workload:
    yield "", training_step(Convnet(), rand(32, 3, 224, 224, dtype=torch.float32))


@triton.jit
def tile_of(index, rows, columns, GROUP: tl.constexpr):
    first = index // (GROUP * columns) * GROUP
    height = tl.minimum(rows - first, GROUP)
    within = index % (GROUP * columns)
    return first + within % height, within // height


@triton.jit
def matmul_kernel(
    a, b, c, M, N, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, GROUP: tl.constexpr
):
    row, column = tile_of(tl.program_id(0), M // BM, N // BN, GROUP)
    m, n, k = row * BM + tl.arange(0, BM), column * BN + tl.arange(0, BN), tl.arange(0, BK)
    left, right = a + m[:, None] * K + k[None, :], b + k[:, None] * N + n[None, :]
    total = tl.zeros((BM, BN), tl.float32)
    for _ in range(K // BK):
        total = tl.dot(tl.load(left), tl.load(right), total)
        left += BK
        right += BK * N
    tl.store(c + m[:, None] * N + n[None, :], total.to(c.dtype.element_ty))


def matmul(M: int = 4096, N: int = 4096, K: int = 2048, dtype: torch.dtype = torch.float16) -> Workload:
    a, b, c = rand(M, K, dtype=dtype), rand(K, N, dtype=dtype), rand(M, N)
    tiles = [(32, 64, 4), (64, 64, 4), (64, 128, 4), (128, 128, 4), (128, 128, 8), (128, 256, 8)]
    for (bm, bn, warps), (bk, stages, group) in product(
        tiles, [(32, 2, 8), (32, 4, 8), (64, 3, 8), (64, 3, 1)]
    ):
        yield (
            f"{bm}x{bn}x{bk}_w{warps}_s{stages}_g{group}",
            lambda: matmul_kernel[(M // bm * (N // bn),)](
                a, b, c, M, N, K, bm, bn, bk, group, num_warps=warps, num_stages=stages
            ),
        )


@triton.jit
def tma_matmul_kernel(a, b, c, M, N, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    left = tl.make_tensor_descriptor(a, [M, K], [K, 1], [BM, BK])
    right = tl.make_tensor_descriptor(b, [N, K], [K, 1], [BN, BK])
    out = tl.make_tensor_descriptor(c, [M, N], [N, 1], [BM, BN])
    for index in range(tl.program_id(0), M // BM * (N // BN), tl.num_programs(0)):
        row, column = tile_of(index, M // BM, N // BN, 8)
        total = tl.zeros((BM, BN), tl.float32)
        for k in range(0, K, BK):
            total = tl.dot(left.load([row * BM, k]), right.load([column * BN, k]).T, total)
        out.store([row * BM, column * BN], total.to(tl.float16))


def tma_matmul(M: int = 4096, N: int = 4096, K: int = 2048, dtype: torch.dtype = torch.float16) -> Workload:
    a, b, c = rand(M, K, dtype=dtype), rand(N, K, dtype=dtype), rand(M, N)
    for (bm, bn, warps), stages, resident in product(
        [(64, 64, 4), (128, 128, 4), (128, 256, 8)], (2, 3), (False, True)
    ):
        yield (
            f"{bm}x{bn}_s{stages}" + "_persistent" * resident,
            lambda: tma_matmul_kernel[(132 if resident else M // bm * (N // bn),)](
                a, b, c, M, N, K, bm, bn, 64, num_warps=warps, num_stages=stages
            ),
        )


@triton.jit
def attention_kernel(
    q, k, v, out, T, D: tl.constexpr, BM: tl.constexpr, BN: tl.constexpr, CAUSAL: tl.constexpr
):
    rows, keys, d = tl.program_id(0) * BM + tl.arange(0, BM), tl.arange(0, BN), tl.arange(0, D)
    head = tl.program_id(1) * T * D
    query = tl.load(q + head + rows[:, None] * D + d[None, :])
    peak, weight, total = (
        tl.full((BM,), -1e30, tl.float32),
        tl.zeros((BM,), tl.float32),
        tl.zeros((BM, D), tl.float32),
    )
    end = T
    if CAUSAL:
        end = (tl.program_id(0) + 1) * BM
    for start in range(0, end, BN):
        at = head + (start + keys)[:, None] * D + d[None, :]
        scores = tl.dot(query, tl.load(k + at).T) * 0.18
        if CAUSAL:
            scores = tl.where(rows[:, None] >= (start + keys)[None, :], scores, -1e30)
        higher = tl.maximum(peak, tl.max(scores, 1))
        chances, fade = tl.exp2(scores - higher[:, None]), tl.exp2(peak - higher)
        weight, peak = weight * fade + tl.sum(chances, 1), higher
        total = tl.dot(chances.to(tl.float16), tl.load(v + at), total * fade[:, None])
    tl.store(out + head + rows[:, None] * D + d[None, :], (total / weight[:, None]).to(tl.float16))


def attention(heads: int = 64, T: int = 2048, D: int = 64, causal: bool = False) -> Workload:
    q, k, v, out = (rand(heads, T, D) for _ in range(4))
    for (bm, warps), bn, stages in product([(64, 4), (128, 4), (128, 8)], (32, 64, 128), (1, 3)):
        yield (
            f"{bm}x{bn}_w{warps}_s{stages}",
            lambda: attention_kernel[(T // bm, heads)](
                q, k, v, out, T, D, bm, bn, causal, num_warps=warps, num_stages=stages
            ),
        )


@triton.jit
def int4_gemv_kernel(weights, scales, x, y, K, ROWS: tl.constexpr, WORDS: tl.constexpr):
    rows, total = tl.program_id(0) * ROWS + tl.arange(0, ROWS), tl.zeros((ROWS, WORDS), tl.float32)
    for start in range(0, K // 8, WORDS):
        words = start + tl.arange(0, WORDS)
        packed = tl.load(weights + rows[:, None] * (K // 8) + words[None, :])
        scale = tl.load(scales + rows[:, None] * (K // 128) + words[None, :] // 16).to(tl.float32)
        for nibble in tl.static_range(8):
            total += ((packed >> 4 * nibble & 15) - 8) * scale * tl.load(x + words * 8 + nibble)[None, :]
    tl.store(y + rows, tl.sum(total, 1))


def int4_gemv(N: int = 14336, K: int = 8192) -> Workload:
    weights = torch.randint(2**31 - 1, (N, K // 8), device=DEVICE, dtype=torch.int32)
    scales, x, y = rand(N, K // 128), rand(K), rand(N)
    for rows, words, warps in product((1, 4, 16), (32, 128, 256), (2, 8)):
        yield (
            f"{rows}x{words}_w{warps}",
            lambda: int4_gemv_kernel[(N // rows,)](weights, scales, x, y, K, rows, words, num_warps=warps),
        )
