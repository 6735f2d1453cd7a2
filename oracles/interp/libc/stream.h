/* Streams, and the files behind them, which exist only in the run's memory. A stream's number is
 * also its descriptor. None is buffered. */
#ifndef SW_INTERP_LIBC_STREAM_H
#define SW_INTERP_LIBC_STREAM_H

#include "oracles/interp/libc/library.h"

enum { SW_STANDARD_STREAMS = 3, SW_MAX_STREAMS = 256 };

/* Alpha's flags for `open`. */
enum {
    SW_O_RDONLY = 0,
    SW_O_WRONLY = 1,
    SW_O_RDWR = 2,
    SW_O_ACCMODE = 3,
    SW_O_APPEND = 010,
    SW_O_CREAT = 01000,
    SW_O_TRUNC = 02000,
    SW_O_EXCL = 04000
};

/* The flags of a FILE that glibc's inline functions test. */
enum { SW_FILE_AT_END = 0x10, SW_FILE_FAILED = 0x20 };

/* A function that fails sets errno, and returns -1, SW_EOF or false. */

uint64_t sw_file_pointer(SwMachine *m, int stream);

/* Traps unless `pointer` is that of a standard stream or an open one. */
int sw_stream_of(SwMachine *m, uint64_t pointer);

bool sw_is_open(SwMachine *m, int stream);

/* Opens `path`, or a file with no name if that is NULL, as the closed `stream` or, for -1, as the
 * first that is free. Returns the stream. */
int sw_open(SwMachine *m, int stream, const char *path, int flags);
bool sw_close(SwMachine *m, int stream);

bool sw_file_exists(SwMachine *m, const char *path);

/* Removes the name if `to` is NULL. */
bool sw_rename(SwMachine *m, const char *from, const char *to);

/* Returns the new position. */
uint64_t sw_seek(SwMachine *m, int stream, int64_t offset, int whence);
uint64_t sw_tell(SwMachine *m, int stream);

bool sw_put_bytes(SwMachine *m, int stream, const void *bytes, size_t length);
bool sw_can_read(SwMachine *m, int stream);

/* For a stream that can be read: the next byte, or -1; and its undoing. */
int sw_read_byte(SwMachine *m, int stream);
void sw_unread_byte(SwMachine *m, int stream, int byte);

bool sw_has_flag(SwMachine *m, int stream, unsigned flag);
void sw_set_flags(SwMachine *m, int stream, unsigned flags, bool on);

void sw_release_streams(struct SwStreams *streams);

#endif
