//! The random streams against the real libraries. These tests use the module's whole public API.

use core_tensor::ErrorKind;
use core_tensor::random::{Generator, PythonRandom, RandomState, SeedSequence, TorchGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

const REPEATS: usize = 51;

/// One line of `streams.json`: a seeded generator, and the digest of each call made on it.
#[derive(Deserialize)]
struct Stream {
    generator: String,
    seeds: Vec<i128>,
    children: Vec<u64>,
    calls: Vec<(String, Vec<i128>, u64)>,
}

/// Replays the recorded streams of one kind, saving and restoring the generator after each call.
fn replay<G: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(
    kind: &str,
    seed: impl Fn(&Stream) -> G,
    call: impl Fn(&mut G, &str, &[i128]) -> Vec<u64>,
) {
    let mut streams: Vec<Stream> =
        serde_json::from_str(include_str!("../fixtures/random/streams.json")).unwrap();
    streams.retain(|stream| stream.generator == kind);
    assert!(!streams.is_empty());
    for stream in streams {
        let mut generator = seed(&stream);
        for (name, arguments, expected) in &stream.calls {
            let found = digest(&call(&mut generator, name, arguments));
            assert_eq!(found, *expected, "{:?}: {name}{arguments:?}", stream.seeds);
            let restored: G = serde_json::from_value(json!(generator)).unwrap();
            assert_eq!(restored, generator);
            generator = restored;
        }
    }
}

fn digest(words: &[u64]) -> u64 {
    words.iter().fold(0xcbf2_9ce4_8422_2325, |state, word| {
        (state ^ word).wrapping_mul(0x100_0000_01b3)
    })
}

fn repeat(draw: impl FnMut() -> u64) -> Vec<u64> {
    std::iter::repeat_with(draw).take(REPEATS).collect()
}

fn words<T: TryInto<u64>>(values: Vec<T>) -> Vec<u64> {
    let word = |value: T| value.try_into().ok().unwrap();
    values.into_iter().map(word).collect()
}

fn seeded_generator(stream: &Stream) -> Generator {
    let entropy: Vec<u128> = stream.seeds.iter().map(|&seed| seed as u128).collect();
    let root = SeedSequence::from_entropy(&entropy);
    let seeds = (stream.children.iter()).fold(root, |seeds, &index| seeds.child(index));
    Generator::from_seed_sequence(&seeds)
}

fn call_generator(rng: &mut Generator, name: &str, arguments: &[i128]) -> Vec<u64> {
    match (name, arguments) {
        ("random", []) => repeat(|| rng.random().to_bits()),
        ("random_f32", []) => repeat(|| f64::from(rng.random_f32()).to_bits()),
        ("random_raw", []) => repeat(|| rng.random_raw()),
        ("integers", &[a, b]) => repeat(|| rng.integers(a as i64..b as i64).unwrap() as u64),
        ("integers_u64", &[a, b]) => repeat(|| rng.integers_u64(a as u64..=b as u64).unwrap()),
        ("permutation", &[n]) => words(rng.permutation(n as usize)),
        ("choice", &[n, k]) => words(rng.choice(n as u64, k as usize).unwrap()),
        ("distinct", &[n, k]) => words(
            rng.choice_without_replacement(n as u64, k as usize)
                .unwrap(),
        ),
        ("unshuffled", &[n, k]) => words(rng.choice_unshuffled(n as u64, k as usize).unwrap()),
        ("sorted", &[n, k]) => {
            let mut chosen = vec![-1; k as usize];
            rng.sorted_choice_into(n as u64, &mut chosen).unwrap();
            words(chosen)
        }
        _ => panic!("unknown call {name}"),
    }
}

#[test]
fn generator_equals_numpy() {
    replay("Generator", seeded_generator, call_generator);
}

#[test]
fn python_random_equals_cpython() {
    let seed = |stream: &Stream| PythonRandom::new(stream.seeds[0]);
    replay("PythonRandom", seed, |rng, name, arguments| {
        match (name, arguments) {
            ("random", []) => repeat(|| rng.random().to_bits()),
            ("randrange", &[stop]) => repeat(|| rng.randrange(stop as u64).unwrap()),
            ("getrandbits", &[count]) => (0..REPEATS)
                .map(|_| rng.getrandbits(count as u32).unwrap())
                .flat_map(|bits| [(bits >> 64) as u64, bits as u64])
                .collect(),
            ("permutation", &[count]) => {
                let mut items: Vec<u64> = (0..count as u64).collect();
                rng.shuffle(&mut items);
                items
            }
            _ => panic!("unknown call {name}"),
        }
    });
}

#[test]
fn random_state_equals_numpy() {
    let seed = |stream: &Stream| RandomState::new(stream.seeds[0] as u32);
    replay("RandomState", seed, |rng, name, arguments| {
        match (name, arguments) {
            ("random", []) => repeat(|| rng.random_sample().to_bits()),
            ("randint", &[a, b]) => repeat(|| rng.randint(a as i64..b as i64).unwrap() as u64),
            ("permutation", &[n]) => words(rng.permutation(n as usize)),
            ("distinct", &[n, k]) => words(
                rng.choice_without_replacement(n as usize, k as usize)
                    .unwrap(),
            ),
            _ => panic!("unknown call {name}"),
        }
    });
}

#[test]
fn torch_generator_equals_torch() {
    let seed = |stream: &Stream| TorchGenerator::new(stream.seeds[0] as u64);
    replay("TorchGenerator", seed, |rng, name, arguments| {
        match (name, arguments) {
            ("rand", []) => repeat(|| f64::from(rng.rand()).to_bits()),
            ("permutation", &[n]) => words(rng.randperm(n as usize)),
            _ => panic!("unknown call {name}"),
        }
    });
}

#[test]
fn randn_follows_torch_through_short_and_long_calls() {
    #[derive(Deserialize)]
    struct Normals {
        seed: u64,
        calls: Vec<(usize, Vec<f32>)>,
        next_rand: f32,
    }
    let normals: Normals =
        serde_json::from_str(include_str!("../fixtures/random/randn.json")).unwrap();
    let mut rng = TorchGenerator::new(normals.seed);
    for (count, expected) in normals.calls {
        core_tensor::assert_close!(
            rng.randn(count),
            expected,
            atol = 2e-6,
            rtol = 0.0,
            "{count}"
        );
        // A variate that is held must survive saving.
        rng = serde_json::from_value(json!(rng)).unwrap();
    }
    assert_eq!(rng.rand(), normals.next_rand);
}

#[test]
fn shuffles_take_any_items() {
    let mut letters = *b"abcdefgh";
    Generator::new(42).shuffle(&mut letters);
    assert_eq!(&letters, b"dechgbfa");

    letters.sort_unstable();
    RandomState::new(42).shuffle(&mut letters);
    assert_eq!(&letters, b"bfahcedg");
}

#[test]
fn seed_sequence_gives_numpys_words() {
    let state = SeedSequence::new(42).generate_state();
    assert_eq!(state, [3_444_837_047, 2_669_555_309]);
}

#[test]
fn impossible_draws_fail_and_draw_nothing() {
    let mut rng = Generator::new(1);
    let errors = [
        rng.integers(3..3).unwrap_err(),
        rng.integers_u64(std::ops::RangeInclusive::new(4, 3))
            .unwrap_err(),
        rng.choice(0, 1).unwrap_err(),
        rng.choice(1 << 63, 1).unwrap_err(),
        rng.choice_without_replacement(3, 4).unwrap_err(),
        rng.choice_unshuffled(3, 4).unwrap_err(),
        rng.sorted_choice_into(1, &mut [0; 2]).unwrap_err(),
        PythonRandom::new(1).randrange(0).unwrap_err(),
        PythonRandom::new(1).getrandbits(129).unwrap_err(),
        RandomState::new(1).randint(0..0).unwrap_err(),
        RandomState::new(1)
            .choice_without_replacement(3, 4)
            .unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{error}");
    }
    let too_many = rng.choice(5, usize::MAX / 4).unwrap_err();
    assert_eq!(too_many.kind(), ErrorKind::LimitExceeded);
    assert_eq!(rng, Generator::new(1));
}

/// The numbers are NumPy's `default_rng(42).bit_generator.state`.
#[test]
fn version_1_of_a_pcg_state_opens() {
    let saved = json!({
        "version": 1,
        "algorithm": "PCG64",
        "state": "cea44f6798798f2aacbc7c9d68860ac8",
        "increment": "fa505436c9a8416e66caf2e28d25abff",
        "held": null,
    });
    let mut restored: Generator = serde_json::from_value(saved).unwrap();
    assert_eq!(restored.random_raw(), 0xc621_fbcd_16d9_2688);
}

#[test]
fn version_1_of_a_twister_state_opens() {
    let mut python = PythonRandom::new(42);
    let outputs: Vec<u32> = (0..624)
        .map(|_| python.getrandbits(32).unwrap() as u32)
        .collect();
    let saved = json!({"version": 1, "algorithm": "MT19937", "position": 624, "outputs": outputs});
    let mut restored: PythonRandom = serde_json::from_value(saved).unwrap();
    assert_eq!(restored.random(), python.random());
}

#[test]
fn damaged_states_are_refused() {
    fn refusal<G: Serialize + DeserializeOwned>(
        rng: G,
        key: &str,
        value: serde_json::Value,
    ) -> String {
        let mut saved = json!(rng);
        saved[key] = value;
        serde_json::from_value::<G>(saved)
            .err()
            .unwrap()
            .to_string()
    }
    let pcg = |key, value| refusal(Generator::new(1), key, value);
    assert!(pcg("version", json!(2)).contains("version 2"));
    assert!(pcg("algorithm", json!("Philox")).contains("Philox"));
    assert!(pcg("state", json!("xyz")).contains("hexadecimal"));
    assert!(pcg("increment", json!("2")).contains("odd"));

    let twister = |key, value| refusal(RandomState::new(1), key, value);
    assert!(twister("position", json!(625)).contains("position"));
    assert!(twister("outputs", json!([1, 2])).contains("624"));
    assert!(twister("outputs", json!(vec![0; 624])).contains("zero"));
}
