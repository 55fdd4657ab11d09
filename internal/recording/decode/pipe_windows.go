package decode

import "golang.org/x/sys/windows"

const errReaderGone = windows.ERROR_NO_DATA
