#include "go_asm.h"
#include "textflag.h"

// These functions are copied into every program, and called as C functions.
// Each copies from clockData, or makes the system call once the allowance is spent.

#define SYS_gettimeofday 96
#define SYS_time 201
#define SYS_clock_gettime 228

// int clock_gettime(clockid_t id, struct timespec *reading)
TEXT clockGettime<>(SB), NOSPLIT|NOFRAME, $0
	MOVL $const_dataAddress, CX
	MOVL DI, AX
	CMPL AX, $const_clockCount
	JCC  trap
	DECQ clockData_readingsLeft(CX)
	JLE  trap
	SHLQ $4, AX
	MOVQ clockData_readings(CX)(AX*1), DX
	MOVQ DX, (SI)
	MOVQ (clockData_readings+8)(CX)(AX*1), DX
	MOVQ DX, 8(SI)
	XORL AX, AX
	RET

trap:
	MOVL $SYS_clock_gettime, AX
	SYSCALL
	RET

// int gettimeofday(struct timeval *reading, struct timezone *zone)
TEXT gettimeofday<>(SB), NOSPLIT|NOFRAME, $0
	MOVL  $const_dataAddress, CX
	TESTQ DI, DI
	JEQ   trap
	TESTQ SI, SI
	JNE   trap
	DECQ  clockData_readingsLeft(CX)
	JLE   trap
	MOVQ  clockData_timeOfDay(CX), DX
	MOVQ  DX, (DI)
	MOVQ  (clockData_timeOfDay+8)(CX), DX
	MOVQ  DX, 8(DI)
	XORL  AX, AX
	RET

trap:
	MOVL $SYS_gettimeofday, AX
	SYSCALL
	RET

// time_t time(time_t *seconds)
TEXT time<>(SB), NOSPLIT|NOFRAME, $0
	MOVL  $const_dataAddress, CX
	DECQ  clockData_readingsLeft(CX)
	JLE   trap
	MOVQ  clockData_timeOfDay(CX), AX
	TESTQ DI, DI
	JEQ   done
	MOVQ  AX, (DI)

done:
	RET

trap:
	MOVL $SYS_time, AX
	SYSCALL
	RET

TEXT ·replacements(SB), NOSPLIT, $0-24
	LEAQ clockGettime<>(SB), AX
	MOVQ AX, clockGettime+0(FP)
	LEAQ gettimeofday<>(SB), AX
	MOVQ AX, gettimeofday+8(FP)
	LEAQ time<>(SB), AX
	MOVQ AX, time+16(FP)
	RET
