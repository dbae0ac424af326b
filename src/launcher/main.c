/* main.c: the whole of the cjvm executable. The launcher proper is in libjvm.so. */
#include "cjvm/launcher.h"

int main(int argc, char **argv)
{
    return cjvm_launch(argc, argv);
}
