/* Starts Wine's desktop, prints "up", and keeps it running. A desktop started during a build
 * would inherit cargo's pipes, and cargo would wait for them for ever. */
#include <stdio.h>
#include <windows.h>

int main(void) {
    GetDesktopWindow();
    puts("up");
    fflush(stdout);
    Sleep(INFINITE);
}
