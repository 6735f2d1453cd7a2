; At a label of asm goto, LLVM 22's fast allocator reloads a tuple before it has spilled it there. The
; assembly puts 7 in the tuple's first field, and the program returns whether anything else arrives.
; replay: spillway check FILE --llvm 22 --allocator llvm-fast
; wrong with -O0, right with -O2
target triple = "riscv64-linux-gnu"
%tuple = type target("riscv.vector.tuple", <vscale x 8 x i8>, 2)
declare <vscale x 1 x i64> @llvm.riscv.tuple.extract(%tuple, i32)

define %tuple @f() #0 {
start:
  %both = callbr { %tuple, %tuple } asm sideeffect "vsetvli t0, zero, e64, m1, ta, ma; vmv.v.i $1, 7; j ${2:l}", "=^vr,=^vr,!i,~{t0},~{vl},~{vtype}"()
          to label %onward [label %jumped]
onward:
  ret %tuple zeroinitializer
jumped:
  %set = extractvalue { %tuple, %tuple } %both, 1
  ret %tuple %set
}

define i32 @main() #0 {
  %got = call %tuple @f()
  %field = call <vscale x 1 x i64> @llvm.riscv.tuple.extract(%tuple %got, i32 0)
  %lane = extractelement <vscale x 1 x i64> %field, i32 0
  %wrong = icmp ne i64 %lane, 7
  %status = zext i1 %wrong to i32
  ret i32 %status
}

attributes #0 = { noinline "target-features"="+m,+f,+d,+v" }
