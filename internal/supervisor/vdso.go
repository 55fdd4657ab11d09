//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"debug/elf"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Programs read the clock through the vDSO, a small library that the kernel gives them, and
// not by a system call. They get a copy in its place, whose symbols lead to our own functions.

// These are keys of the auxiliary vector, which a program finds on its stack.
const (
	auxEnd    = 0
	auxRandom = 25
	auxVDSO   = 33
)

// functionBytes is at least the size of any function in the assembly file.
const functionBytes = 256

// replacements returns the code of our clock_gettime, gettimeofday and time. The last may be nil.
func replacements() (clockGettime, gettimeofday, time *[functionBytes]byte)

// vdso describes the kernel's vDSO, and our copy.
type vdso struct {
	code []byte // the copy, followed by our functions
	// instruction is the offset of a system call instruction in the kernel's.
	instruction uint64
}

var loadVDSO = sync.OnceValues(func() (*vdso, error) {
	vector, err := unix.Auxv()
	entry := slices.IndexFunc(vector, func(entry [2]uintptr) bool { return entry[0] == auxVDSO })
	if err != nil || entry < 0 {
		return nil, errors.New("there is none")
	}
	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	image := io.NewSectionReader(memory, int64(vector[entry][1]), partBytes/2)
	file, err := elf.NewFile(image)
	if err != nil {
		return nil, err
	}
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	v, text := &vdso{code: make([]byte, file.Progs[0].Filesz)}, file.Section(".text")
	if _, err := image.ReadAt(v.code, 0); err != nil || text == nil {
		return nil, errors.New("its layout is unknown")
	}
	found := bytes.Index(v.code[text.Offset:], callInstruction)
	if found < 0 {
		return nil, errors.New("it makes no system call")
	}
	v.instruction = text.Offset + uint64(found)
	v.redirect(symbols, file.Section(".dynsym").Offset, file.Progs[0].Vaddr)
	return v, nil
})

// redirect points the copy's symbols at our functions. It hides the other functions, which
// would look for the kernel's data beside them; programs then make the system call.
func (v *vdso) redirect(symbols []elf.Symbol, tableOffset, linkedAt uint64) {
	clockGettime, gettimeofday, time := replacements()
	functions := map[string]*[functionBytes]byte{"clock_gettime": clockGettime, "gettimeofday": gettimeofday, "time": time}
	for i, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) != elf.STT_FUNC {
			continue
		}
		name := strings.TrimPrefix(strings.TrimPrefix(symbol.Name, "__vdso_"), "__kernel_")
		entry := elf.Sym64{}
		if function := functions[name]; function != nil {
			v.code = append(v.code, make([]byte, -len(v.code)&(functionBytes-1))...)
			entry = elf.Sym64{Info: symbol.Info, Shndx: uint16(symbol.Section), Value: linkedAt + uint64(len(v.code)), Size: functionBytes}
			v.code = append(v.code, function[:]...)
		}
		// The table begins with an empty symbol, which the list leaves out. Each name stays.
		const nameBytes = unsafe.Sizeof(entry.Name)
		copy(v.code[tableOffset+uint64(i+1)*elf.Sym64Size+uint64(nameBytes):], bytesOf(&entry)[nameBytes:])
	}
}
