/* The system calls that a run may make with any arguments. None reaches past the view. */

/* memory */
SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_msync, SYS_mincore, SYS_membarrier,
SYS_get_mempolicy,
/* open files */
SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64,
SYS_pwritev, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_ftruncate,
SYS_fadvise64, SYS_flock, SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_sendfile, SYS_eventfd2,
SYS_getcwd, SYS_fchdir, SYS_umask,
/* sockets that are connected, or listening */
SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
SYS_getsockopt, SYS_accept, SYS_accept4,
/* waiting and time */
SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
SYS_timerfd_gettime, SYS_sched_yield, SYS_restart_syscall,
/* receiving signals */
SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
SYS_sigaltstack, SYS_signalfd4,
/* itself and its children */
SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address,
SYS_set_robust_list, SYS_rseq, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid,
SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
SYS_capget, SYS_getrlimit, SYS_setrlimit, SYS_getrusage, SYS_getpriority, SYS_getcpu,
SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
SYS_sched_get_priority_min, SYS_uname, SYS_sysinfo, SYS_getrandom,
/* close_range and epoll_pwait2, which old headers lack */
436, 441,

#ifdef __x86_64__ /* older forms of the above */
SYS_getdents, SYS_dup2, SYS_poll, SYS_select,
SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp,
SYS_arch_prctl,
#endif
