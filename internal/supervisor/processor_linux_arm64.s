#include "go_asm.h"
#include "textflag.h"

// These functions are copied into every program, and called as C functions.
// Each copies from clockData, or makes the system call once the allowance is spent.

#define SYS_clock_gettime 113
#define SYS_gettimeofday 169

// int clock_gettime(clockid_t id, struct timespec *reading)
TEXT clockGettime<>(SB), NOSPLIT|NOFRAME, $0
	MOVD  $const_dataAddress, R9
	MOVWU R0, R10
	CMP   $const_clockCount, R10
	BHS   trap
	MOVD  clockData_readingsLeft(R9), R11
	SUBS  $1, R11
	MOVD  R11, clockData_readingsLeft(R9)
	BLE   trap
	ADD   R10<<4, R9
	LDP   clockData_readings(R9), (R10, R11)
	STP   (R10, R11), (R1)
	MOVD  ZR, R0
	RET

trap:
	MOVD $SYS_clock_gettime, R8
	SVC
	RET

// int gettimeofday(struct timeval *reading, struct timezone *zone)
TEXT gettimeofday<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $const_dataAddress, R9
	CBZ  R0, trap
	CBNZ R1, trap
	MOVD clockData_readingsLeft(R9), R11
	SUBS $1, R11
	MOVD R11, clockData_readingsLeft(R9)
	BLE  trap
	LDP  clockData_timeOfDay(R9), (R10, R11)
	STP  (R10, R11), (R0)
	MOVD ZR, R0
	RET

trap:
	MOVD $SYS_gettimeofday, R8
	SVC
	RET

TEXT ·replacements(SB), NOSPLIT, $0-24
	MOVD $clockGettime<>(SB), R0
	MOVD R0, clockGettime+0(FP)
	MOVD $gettimeofday<>(SB), R0
	MOVD R0, gettimeofday+8(FP)
	MOVD ZR, time+16(FP)
	RET
