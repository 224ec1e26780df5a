"""From LLVM IR to machine code in this process. It knows nothing of Python source.

`loader` is the way in. It looks in the cache (`disk`), has a child process compile what is not
there (`compiler`, which runs `codegen`), and links the result into this process (`linker`,
which on x86-64 Linux uses `elf`).
"""
