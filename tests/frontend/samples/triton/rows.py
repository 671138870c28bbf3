import triton
import triton.language as tl


@triton.jit
def scale_rows(x, out, row_stride, column_stride, columns, alpha, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    column = tl.arange(0, BLOCK)
    inside = column < columns
    values = tl.load(x + row * row_stride + column * column_stride, mask=inside)
    tl.store(out + row * row_stride + column, values * alpha, mask=inside)
