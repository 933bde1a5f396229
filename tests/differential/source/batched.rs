//! A function with a batch, and the call that gives it company.

/// The function returns its answers, since a batch has no `&mut` to pass them to.
pub fn header(parameters: &str, lines: &mut Vec<String>) -> String {
    let start = "let ([n, m, h, d], mut all) = (sizes, Vec::new());\n    \
                 let mut answer = |one: &dyn std::fmt::Debug| all.push(format!(\"{one:?}\"));";
    lines.insert(0, start.into());
    lines.push("Ok(all)".into());
    let parameters = parameters.replace("[n, m, h, d]", "sizes");
    format!("#[dp(batch(sizes, b, v, g))]\ntry fn solve({parameters}) -> Result<Vec<String>, dp_runtime::Error>")
}

/// Answers for the second of four inputs. If the answers `are_exact`, the others must have those of the single call.
pub fn call(arguments: &str, are_exact: bool) -> String {
    format!(
        "let (sizes, xyz, modulus, c, a, b, p, w, u, v, s, g) = ({arguments});
    let (sizes, b, v, g) = (driver::smaller(sizes), driver::reordered(b), driver::reordered(v), driver::reordered(g));
    let mut all = solve_batch(&sizes, xyz, modulus, c, a, &b, p, w, u, &v, s, &g);
    for at in [0, 2, 3].into_iter().filter(|_| {are_exact}) {{
        let alone = solve(sizes[at], xyz, modulus, c, a, &b[at], p, w, u, &v[at], s, &g[at]);
        assert_eq!(all[at].as_ref().ok(), alone.as_ref().ok(), \"input {{at}} of the batch\");
    }}
    all.swap_remove(1)?.iter().for_each(|one| answer(&format_args!(\"{{one}}\")));
    Ok(())"
    )
}
