/* The symbols that a Rust program takes from the static part of Visual Studio's C runtime. */
#include <windows.h>

#define IN_SECTION(name) __attribute__((section(name), used))

/* The linker sorts sections by the text after the $, so these enclose the program's own. */
IN_SECTION(".tls") char thread_data_start = 0;
IN_SECTION(".tls$ZZZ") char thread_data_end = 0;
IN_SECTION(".CRT$XLA") const PIMAGE_TLS_CALLBACK before_callbacks = NULL;
IN_SECTION(".CRT$XLZ") const PIMAGE_TLS_CALLBACK after_callbacks = NULL;

ULONG _tls_index;
const IMAGE_TLS_DIRECTORY64 _tls_used = {
    .StartAddressOfRawData = (ULONGLONG)&thread_data_start,
    .EndAddressOfRawData = (ULONGLONG)&thread_data_end,
    .AddressOfIndex = (ULONGLONG)&_tls_index,
    .AddressOfCallBacks = (ULONGLONG)(&before_callbacks + 1),
};

/* Floating-point code refers to _fltused, and panics refer to the vtable of C++'s type_info.
 * Nothing reads either. */
int _fltused;
void *type_info_table __asm__("\"??_7type_info@@6B@\"") = NULL;

/* mingw has the probe for large stack frames under another name. */
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");

/* Rust asks the system for its arguments, and needs none here. */
int program_main(int count, char **arguments) __asm__("main");

void mainCRTStartup(void) {
    ExitProcess(program_main(0, NULL));
}
