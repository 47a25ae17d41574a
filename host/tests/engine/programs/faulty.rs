//! Registers one file, fails in the way that the file `fault` names, and only then registers another.

use std::process::{self, ExitCode};
use std::{fs, thread};

use pulumi::{Context, Error, Result};
use pulumi_local::{File, FileArgs, GetFileArgs, SensitiveFile, SensitiveFileArgs, get_file};
use pulumi_random::{Password, PasswordArgs};

fn main() -> ExitCode {
    if fs::exists("skip-the-runtime").unwrap() {
        return ExitCode::SUCCESS;
    }
    let status = pulumi::run(program);
    if fs::exists("drop-the-status").unwrap() { ExitCode::SUCCESS } else { status }
}

fn program(ctx: &Context) -> Result<()> {
    let fault = fs::read_to_string("fault")?;
    let password = Password::new(ctx, "password", PasswordArgs::new().length(24).special(false));
    let secrets = pulumi::format!("{} {}", ctx.config().require_secret::<String>("token")?, password.result());
    SensitiveFile::new(ctx, "secrets", SensitiveFileArgs::new().filename("secrets.txt").content(&secrets));
    ctx.export("secrets", &secrets);

    match fault.as_str() {
        "error" => return Err(Error::new("an error of the program's own")),
        "panic" => panic!("a panic in main"),
        "exit" => process::exit(0),
        "thread" => return Ok(drop(thread::spawn(|| panic!("a panic on a thread")).join())),
        "invoke" => return Ok(drop(get_file(ctx, GetFileArgs::new().filename("absent.txt")))),
        "hang" => fs::write("hanging", "").map(|()| thread::sleep(std::time::Duration::MAX))?,
        _ => {}
    }
    ctx.export("late", true);
    // Nothing uses this output, so only the runtime can know that it is pending or has failed.
    let _ = secrets.apply(ctx, move |ctx, text| {
        match fault.as_str() {
            "closure error" => return Err(Error::new(format!("an error in a closure, with {text}"))),
            "closure panic" => panic!("a panic in a closure, with {text}"),
            "closure exit" => process::exit(0),
            _ => ctx.info(format!("a log line, with {text}")),
        }
        File::new(ctx, "last", FileArgs::new().filename("last.txt").content("kept"));
        Ok(())
    });
    Ok(())
}
