package decode

import "golang.org/x/sys/windows"

const errReaderExited = windows.ERROR_NO_DATA
