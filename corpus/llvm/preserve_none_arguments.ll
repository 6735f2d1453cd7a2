; llc crashes in instruction selection when preserve_none runs out of argument registers.
; replay: spillway fuzz --replay FILE --llvm 22 --allocator llvm-greedy --target x86_64
target triple = "x86_64-linux-gnu"
define preserve_nonecc ptr @f(ptr %base, i128 %a19, i128 %a20, i128 %a21, i128 %a24, i128 %a30, i128 %a31, i128 %a37) {
b0:
  ret ptr %base
}
