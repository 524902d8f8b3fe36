//! The structs that C and POSIX define, which no library can rename.

const STRUCTS: &str = "addrinfo aiocb cmsghdr dirent div_t flock group hostent if_nameindex \
    imaxdiv_t in6_addr in_addr iovec ipv6_mreq itimerspec itimerval lconv ldiv_t linger lldiv_t \
    mq_attr msghdr netent passwd pollfd protoent rlimit rusage sched_param sembuf servent \
    sigaction sigevent sockaddr sockaddr_in sockaddr_in6 sockaddr_storage sockaddr_un stat statvfs \
    termios timespec timeval timezone tm tms utimbuf utsname winsize";

/// `name` is without its keyword.
pub fn is_posix_struct(name: &str) -> bool {
    STRUCTS.split_whitespace().any(|known| known == name)
}
