/* Preloaded into a binary, this makes closing a written file fail, as NFS does over quota. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

int close(int descriptor) {
    int was_written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    int result = syscall(SYS_close, descriptor);
    if (was_written) {
        errno = EDQUOT;
        return -1;
    }
    return result;
}
