/* Has Wine start its desktop, says so, and keeps it up. A desktop that started during a build
 * would inherit cargo's pipes, and cargo would wait for them for ever. */
#include <stdio.h>
#include <windows.h>

int main(void) {
    GetDesktopWindow();
    puts("up");
    fflush(stdout);
    Sleep(INFINITE);
}
