KPL/MK
\begindata
PATH_VALUES = ('.')
PATH_SYMBOLS = ('HERE')
KERNELS_TO_LOAD = ('$HERE/daf.bsp' '$HERE/daf.bc' '$HERE/daf.bpc' 'dsk.bds'
                   'kernel.tf' 'kernel.ti' 'kernel.tsc' 'kernel.+'
                   'tpc')
\begintext
