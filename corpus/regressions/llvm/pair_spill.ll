; A pair of general registers is spilled by an instruction that names both halves.
; replay: spillway check FILE --llvm 22 --allocator llvm-greedy
target triple = "aarch64-linux-gnu"
define preserve_nonecc i128 @f() #0 {
b0:
  call void asm sideeffect "", "~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x0},~{x1},~{x2},~{x3},~{x4},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17},~{x18},~{x20},~{x21},~{x22},~{v8},~{v9},~{v10},~{v11},~{v12},~{v13},~{v14},~{v15},~{v16},~{v17},~{v18},~{v19},~{v20},~{v21},~{v22},~{v23},~{v24},~{v25},~{v26},~{v27},~{v28},~{v29},~{v30},~{v31},~{v0},~{v1},~{v2},~{v3},~{v4},~{v5},~{v6},~{v7}"()
  %v59 = callbr { double, i8, i8, i8 } asm sideeffect "// $0 $1 $2 $3 $4", "=w,=r,=r,=r,r,!i,!i"(i8 0)
          to label %b56 [label %b172, label %b172]
b56:
  %v157 = atomicrmw or ptr null, i128 0 monotonic, align 16
  ret i128 %v157
b172:
  ret i128 0
}
attributes #0 = { "target-features"="+lse" }
