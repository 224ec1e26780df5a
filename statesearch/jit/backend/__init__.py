"""From LLVM IR to machine code in this process. It knows nothing of Python source."""
