"""Windows and their cron schedules, which holds and providers share."""
