; llc cannot select a bitcast of a half to a mask.
; replay: spillway fuzz --replay FILE --llvm 22 --allocator llvm-fast --target x86_64
target triple = "x86_64-linux-gnu"
define <16 x i1> @f() #0 {
b0:
  %v3 = bitcast half 0xH0000 to <16 x i1>
  ret <16 x i1> %v3
}
attributes #0 = { "target-features"="+avx512f" }
