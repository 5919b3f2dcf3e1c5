/* Replaces Git for Windows by forwarding each call to git.sh on the Linux side.
 *
 * Wine can start a Linux program, but can neither wait for it nor give it a pipe. So the
 * arguments, the output and the exit code are passed in files. The build defines SCRIPT and CALLS.
 */
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <windows.h>

static char call[MAX_PATH];

static FILE *open_file(const char *name, const char *mode) {
    char path[2 * MAX_PATH];
    snprintf(path, sizeof path, "Z:%s.%s", call, name);
    return fopen(path, mode);
}

static void pass_on(const char *name, FILE *stream) {
    FILE *file = open_file(name, "rb");
    _setmode(_fileno(stream), _O_BINARY);
    for (int byte = fgetc(file); byte != EOF; byte = fgetc(file)) {
        fputc(byte, stream);
    }
}

int wmain(int count, wchar_t **arguments) {
    snprintf(call, sizeof call, "%s/%lu-%llu", CALLS, GetCurrentProcessId(), GetTickCount64());
    FILE *file = open_file("arguments", "wb");
    for (int index = 1; index < count; index++) {
        char text[4096];
        int size = WideCharToMultiByte(CP_UTF8, 0, arguments[index], -1, text, sizeof text, 0, 0);
        fwrite(text, 1, size, file);
    }
    fclose(file);

    _spawnl(_P_NOWAIT, "Z:" SCRIPT, "git.sh", call, NULL);
    while (!(file = open_file("code", "rb"))) {
        Sleep(2);
    }
    pass_on("out", stdout);
    pass_on("err", stderr);
    int code = 1;
    fscanf(file, "%d", &code);
    return code;
}
