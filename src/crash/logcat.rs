//! One line of logcat's `threadtime` format.

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pid: &'a str,
    level: &'a str,
    pub tag: &'a str,
    pub message: &'a str,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut rest = line;
        let mut field = || {
            let (field, after) = rest.trim_start().split_once(' ')?;
            rest = after;
            Some(field)
        };
        let (_date, _time, pid, _thread, level) = (field()?, field()?, field()?, field()?, field()?);
        let (tag, message) = rest.split_once(':')?;
        let message = message.strip_prefix(' ').unwrap_or(message).trim_end();
        pid.bytes().all(|digit| digit.is_ascii_digit()).then_some(Self { pid, level, tag: tag.trim(), message })
    }

    pub fn is_error(&self) -> bool {
        matches!(self.level, "E" | "F")
    }

    pub fn same_source(&self, other: &Self) -> bool {
        (self.pid, self.tag) == (other.pid, other.tag)
    }
}
