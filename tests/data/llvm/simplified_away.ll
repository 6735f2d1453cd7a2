; Copy propagation turns the `or` with a zero into a copy, and then removes that.
target triple = "riscv64-linux-gnu"
define fastcc i16 @f(i16 %a49, i8 %v35) {
b0:
  %v10 = select i1 false, i16 0, i16 %a49
  br label %b12
b12:
  %v20 = trunc i16 %v10 to i8
  %v21 = trunc i16 %a49 to i8
  %v22 = xor i8 %v20, %v21
  %v37 = or i8 %v35, %v22
  %v38 = zext i8 %v37 to i16
  ret i16 %v38
}
