; Greedy saves a register on every path, for a value that only the rare one keeps across a call.
target triple = "riscv64-unknown-linux-gnu"
declare void @rare()

define i64 @f(i64 %x, i64 %y, i1 %fails) {
start:
  %sum = add i64 %x, %y
  %product = mul i64 %sum, %y
  br i1 %fails, label %cold, label %done, !prof !0
cold:
  call void @rare()
  br label %done
done:
  %result = xor i64 %product, %x
  ret i64 %result
}

!0 = !{!"branch_weights", i32 1, i32 3}
