# Configure this in a folder of its own, since the Makefile here is written by hand.
AC_INIT([tide], [2.1.0])
AM_INIT_AUTOMAKE([foreign])
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
