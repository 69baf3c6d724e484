#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
