# The oldest C library that the packages run on.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
